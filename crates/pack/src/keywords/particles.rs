//! The shapes of a Korean or Japanese command. In both languages a particle after the name gives
//! its role, and the ending of the sentence tells a request from a question.

use super::mention::Mention;
use super::vocabulary::{Action, Kind};
use super::words::is_east_asian;

fn strip<'a>(text: &'a str, starts: &str) -> Option<&'a str> {
    starts.split(' ').find_map(|start| text.trim_start().strip_prefix(start)).map(str::trim_start)
}

fn ends_with(text: &str, endings: &str) -> bool {
    endings.split(' ').any(|ending| text.trim_end().ends_with(ending))
}

fn holds(text: &str, parts: &str) -> bool {
    parts.split(' ').any(|part| text.contains(part))
}

/// What follows the name, without the word for "mode".
fn tail<'a>(mention: &Mention<'a>) -> &'a str {
    strip(mention.after, "모드 モード").unwrap_or(mention.after.trim_start())
}

pub(super) fn ends_in_request(text: &str) -> bool {
    let text = text.trim_end_matches([' ', ',', '、', '~']);
    ends_with(
        text,
        "줘 줘요 세요 해 자 라 쳐 려 애 켜 진행 부탁 て ください 下さい お願い お願いします しろ 頼む",
    )
}

/// "ralph 말고", "ralphを使わずに", and a bare request to stop: "ralph 중단해줘".
pub(super) fn refuses(mention: &Mention<'_>) -> bool {
    let text = strip(tail(mention), "를 을 는 은 を は : ：").unwrap_or(tail(mention));
    let text = strip(text, "좀 이제 もう").unwrap_or(text);
    let verb = strip(text, "으로 로 で").unwrap_or(text);
    let verb = strip(verb, "실행 사용 起動 実行 使用").unwrap_or(verb);
    let stop = strip(
        text,
        "중단 중지 정지 종료 취소 그만 멈춰 꺼 끄 停止 中止 中断 終了 止め やめ キャンセル",
    );
    // After a colon, these words may open a task: "ralph: 쓰지 않는 import 정리해줘".
    let is_whole = |rest: &str| {
        mention.labelled_task().is_none()
            || rest.chars().all(|c| "해하시켜줘주세요마 してくださいないで".contains(c))
    };
    let stops = stop.is_some_and(|ending| {
        is_whole(ending)
            && (ending.is_empty() || strip(ending, "해 하 시켜 줘 주 고 し て").is_some())
    });
    strip(verb, "말고 없이 대신 금지 쓰지 하지 なし はなく 使わ しない せず")
        .is_some_and(|rest| is_whole(rest) && !rest.starts_with('만'))
        || (stops && mention.name.action != Action::Cancel)
}

pub(super) fn is_question(mention: &Mention<'_>) -> bool {
    let is_polite = holds(mention.after, "있을까 줄래 주실 주시 줄 くれ もらえ いただけ お願い");
    mention.after.contains(is_east_asian)
        && !is_polite
        && !ends_in_request(mention.after)
        && (mention.is_asked || ends_with(mention.after, "까 뭐야 ですか ますか かな"))
}

pub(super) fn is_command(mention: &Mention<'_>) -> bool {
    // The verb ends its clause, and a task may follow a colon.
    let clause = tail(mention).split([':', '：']).next().unwrap_or_default();
    let object = strip(clause, "를 을 を").unwrap_or(clause);
    let is_hint = !mention.name.action.controls_modes();
    if matches!(object, "시작" | "실행" | "ㄱㄱ") {
        return clause == tail(mention) && mention.leads_sentence();
    }
    // A request to stop or to explain is no task for a loop.
    let last_verb: String = clause.chars().skip(clause.chars().count().saturating_sub(9)).collect();
    let is_no_task = holds(
        &last_verb,
        "중단해 중지해 종료해 취소해 멈춰 말아 알려 설명해 止めて 止して やめて 教えて 説明して",
    );
    if is_no_task || !ends_in_request(clause) || mention.follows_open_line() {
        return false;
    }
    if let Some(rest) =
        strip(object, "실행해 시작해 사용해 돌려 써 켜고 켜줘 起動して 実行して 開始して 使って")
    {
        // These endings make a description of the verb: "ralphを使っているファイル".
        return strip(rest, "い も は ある 있 도 야 본").is_none();
    }
    // A Korean particle is attached to its noun. After a space, 로 begins another word.
    let is_attached = !mention.after.starts_with(" 로") || mention.after.starts_with(" 로 ");
    if let Some(task) = strip(clause, "으로 로 で").filter(|_| is_attached) {
        // A vehicle does things "on autopilot" too.
        let is_a_circumstance = mention.name.kind == Kind::Thing && holds(task, "때 中の");
        return !is_a_circumstance
            && !has_nearer_verb(task)
            && !holds(task, "바꿔 변경 検索して 置換して 変更して");
    }
    if is_hint {
        return strip(object, "해 して お願い").is_some();
    }
    // With no particle the name may be part of a noun ("ralph 문서"), unless the task is about
    // all of something or goes on until something.
    let first_words: String = clause.split(' ').take(3).collect();
    mention.name.kind != Kind::Thing
        && mention.leads_sentence()
        && mention.after.starts_with(' ')
        && strip(clause, "관련 関連 の").is_none()
        && (holds(&first_words, "전부 모두 모든 全 すべて") || holds(clause, "까지 まで"))
}

/// Whether "with NAME" belongs to a verb inside the task: "ralph로 만든 코드", "ralphで作ったコード".
fn has_nearer_verb(task: &str) -> bool {
    let first_word = task.split(' ').next().unwrap_or_default();
    let mut pairs = task.chars().zip(task.chars().skip(1));
    (ends_with(first_word, "는 한 된 든 린 던 면 데") && first_word != "모든")
        || holds(task, "ので けど")
        || pairs.any(|(ending, next)| "るたぶく".contains(ending) && next >= 'ァ')
}
