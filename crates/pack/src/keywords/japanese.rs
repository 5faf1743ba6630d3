//! The shapes of a Japanese command: "ralphで…して" and "ラルフを起動して…".

use super::{Action, Mention};
use crate::text::starts_with_any;

/// How a request ends.
#[rustfmt::skip]
const IMPERATIVES: &[&str] = &[
    "て", "てね", "てよ", "んで", "いで", "ください", "下さい", "くれ", "ちょうだい", "ほしい",
    "欲しい", "ほしいです", "欲しいです", "お願い", "お願いします", "お願いいたします", "おねがい",
    "頼む", "よろしく", "しろ", "せよ", "なさい", "ましょう", "しよう", "やれ", "直せ", "作れ",
    "実行", "起動", "開始", "実装", "修正", "追加",
];
/// How a polite request ends, in the form of a question.
#[rustfmt::skip]
const REQUESTS: &[&str] = &[
    "てくれる", "てくれますか", "てもらえる", "てもらえますか", "ていただけますか",
    "お願いできますか",
];
/// Signs of a request for words about the keyword, or of reported speech.
#[rustfmt::skip]
const TALK: &[&str] = &[
    "教えて", "説明して", "とは", "違い", "使い方", "方法", "やり方", "という", "と言", "と書",
    "どう", "何が", "何を", "べき",
];
/// The verbs that switch a mode on, in the form that a request uses.
#[rustfmt::skip]
const ACTIVATIONS: &[&str] = &[
    "起動し", "実行し", "開始し", "使用し", "発動し", "適用し", "スタートし", "有効にし",
    "有効化し", "オンにし", "使っ", "始め", "走らせ", "回し", "動かし", "立ち上げ", "用い",
];

pub(super) fn is_katakana(c: char) -> bool {
    ('ァ'..='ー').contains(&c)
}

pub(super) fn is_hiragana(c: char) -> bool {
    ('ぁ'..='ゖ').contains(&c)
}

pub(super) fn is_japanese(c: char) -> bool {
    ('、'..='ー').contains(&c) || ('一'..='鿿').contains(&c)
}

pub(super) fn is_command(mention: &Mention<'_>) -> bool {
    let (says_mode, after) = without_mode(mention.after);
    if is_talk(after) || mention.has_other_meaning() {
        return false;
    }
    if after.is_empty() || after.starts_with([':', '：']) {
        return mention.leads_prompt() && !mention.has_question_mark;
    }
    let is_order = is_request(after, mention.has_question_mark);
    if let Some(task) = after.strip_prefix('で') {
        let is_other_word = task.starts_with(['は', 'も', 'の', 'す', 'し', 'き'])
            && !starts_with_any(
                task,
                &["すべて", "しっかり", "きれい", "きちんと", "もう", "もっと"],
            );
        return is_order
            && !is_other_word
            && !tells_circumstance(task)
            && !describes_a_noun(task.trim_start_matches('、'));
    }
    let verb = after.strip_prefix('を').unwrap_or(after).trim_start();
    if activates(verb) {
        return is_order;
    }
    let is_set_off = after.starts_with('、')
        || (mention.after.starts_with([' ', '　'])
            && !says_mode
            && !after.starts_with(['の', 'は', 'が', 'を', 'に', 'と', 'も', 'っ']));
    match mention.name.action {
        Action::Cancel => {
            !mention.has_question_mark
                && (is_set_off || starts_with_any(verb, &["して", "お願い"]))
                && !starts_with_any(after, &["コマンド", "キーワード"])
        }
        Action::Hint { .. } if starts_with_any(verb, &["して", "お願い"]) => is_order,
        Action::Wiki => false,
        _ if says_mode && starts_with_any(after, &["にして", "に切り替えて", "に入って"]) => {
            is_order && mention.leads_sentence()
        }
        _ => {
            is_order
                && is_set_off
                && mention.leads_prompt()
                && (mention.name.is_coined || mention.typed == "ralph" || after.starts_with('、'))
        }
    }
}

pub(super) fn is_talk(text: &str) -> bool {
    // "どうにか" is "by any means", and "直して、結果を教えて" asks for the work first.
    let text = text.replace("どうにか", "").replace("結果を教えて", "");
    TALK.iter().any(|sign| text.contains(sign))
}

/// Whether the words after a name say not to use it.
pub(super) fn refuses(after: &str) -> bool {
    let (_, after) = without_mode(after);
    // "stopomcで止めて" is to stop something with it.
    if starts_with_any(after, &["で止め", "でやめ"]) {
        return false;
    }
    let verb = after
        .trim_start_matches(['で', 'は', 'を', 'も', 'に', ' '])
        .trim_start_matches("絶対")
        .trim_start_matches('に');
    #[rustfmt::skip]
    let stems = [
        "使わ", "使用し", "使用せ", "起動し", "起動せ", "実行し", "実行せ", "開始し", "やら", "し",
        "せ", "使う", "有効にし",
    ];
    starts_with_any(
        verb,
        &[
            "なし",
            "無し",
            "抜き",
            "なく",
            "じゃなく",
            "不要",
            "禁止",
            "以外",
            "やめ",
            "止め",
            "の代わり",
            "いらない",
        ],
    ) || stems
        .iter()
        .filter_map(|stem| verb.strip_prefix(stem))
        .any(|rest| rest.starts_with(['な', 'ず']))
}

fn without_mode(after: &str) -> (bool, &str) {
    let after = after.trim();
    let rest = after.strip_prefix("モード").or_else(|| after.strip_prefix("ループ"));
    (rest.is_some(), rest.unwrap_or(after).trim_start())
}

/// Whether the last clause that is no prohibition is a request.
fn is_request(sentence: &str, has_question_mark: bool) -> bool {
    let ends_with =
        |text: &str, endings: &[&str]| endings.iter().any(|ending| text.ends_with(ending));
    let mut clauses =
        sentence.rsplit('、').map(|clause| clause.trim_end_matches(|c| !is_japanese(c)));
    let last = clauses
        .find(|clause| {
            !ends_with(
                clause,
                &["ないで", "ないでください", "ないで下さい", "ないでね", "ないでほしい"],
            )
        })
        .unwrap_or_default();
    ends_with(last, REQUESTS)
        || (!has_question_mark
            && ends_with(last, IMPERATIVES)
            && !ends_with(last, &["について", "なんて", "ていて", "てて"]))
}

fn activates(verb: &str) -> bool {
    let is_request = |rest: &str| {
        let is_aspect = starts_with_any(
            rest,
            &[
                "ている",
                "ていた",
                "ていて",
                "ていま",
                "ていな",
                "てる",
                "てた",
                "ても",
                "ては",
                "てみた",
                "てしま",
                "てから",
            ],
        );
        rest.starts_with(['て', '、', 'ろ']) && (!is_aspect || rest.starts_with("てもらえ"))
    };
    matches!(verb, "起動" | "実行" | "開始")
        || ACTIVATIONS.iter().filter_map(|stem| verb.strip_prefix(stem)).any(is_request)
}

/// Whether the name is inside a clause that gives the reason for the request: "…で落ちるので直して".
/// A comma after "で" sets it outside.
fn tells_circumstance(task: &str) -> bool {
    #[rustfmt::skip]
    let links = [
        "るので", "たので", "いので", "なので", "うので", "すので", "るから", "たから", "いから",
        "だから", "けど", "けれど", "ですが", "ますが", "んだが",
    ];
    let symptoms = ["落ちる", "止まる", "固まる", "クラッシュ", "フリーズ", "エラーにな"];
    // After an object, the clause is already the task: "バグを直してほしいけど".
    let clause = task.split(['、', 'を']).next().unwrap_or_default();
    let is_symptom = |rest: &str| !rest.starts_with(['を', 'の']) && !rest.starts_with("テスト");
    links.iter().any(|link| clause.contains(link))
        || symptoms.iter().filter_map(|symptom| task.strip_prefix(symptom)).any(is_symptom)
}

/// Whether "で" says where something happens or came from, and not how to work.
fn describes_a_noun(task: &str) -> bool {
    #[rustfmt::skip]
    let verbs = [
        "実行", "作成", "生成", "起動", "動作", "使用", "発生", "実装", "修正", "作業", "デプロイ",
        "変更",
    ];
    let is_subordinate = |rest: &str| {
        starts_with_any(rest, &["した", "する", "され", "中", "時", "してい", "してる", "でき"])
    };
    verbs.iter().filter_map(|verb| task.strip_prefix(verb)).any(is_subordinate)
        || starts_with_any(
            task,
            &[
                "動く",
                "動いて",
                "動かな",
                "起き",
                "起こ",
                "作った",
                "作られ",
                "書いた",
                "使う",
                "使って",
                "使われ",
                "始まる",
                "終わる",
                "検索して",
                "grep",
                "出る",
                "出た",
            ],
        )
        || [
            "が出る",
            "が出た",
            "が起き",
            "が発生",
            "た理由",
            "る理由",
            "た原因",
            "た結果",
            "た場合",
            "たとき",
            "た時",
        ]
        .iter()
        .any(|sign| task.chars().take(10).collect::<String>().contains(sign))
}
