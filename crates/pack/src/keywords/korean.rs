//! The shapes of a Korean command: "ralph로 … 고쳐줘" and "랄프 실행해서 …".

use super::{Action, Mention};
use crate::text::starts_with_any;

/// How a request ends.
#[rustfmt::skip]
const IMPERATIVES: &[&str] = &[
    "줘", "줘요", "줘라", "주세요", "주라", "주십시오", "하세요", "하십시오", "해", "해라", "하라",
    "봐", "봐요", "봐라", "보세요", "자", "합시다", "부탁", "부탁해요", "부탁드립니다",
    "부탁드려요", "부탁합니다", "바랍니다", "고쳐", "고쳐라", "만들어", "돌려", "켜", "써", "바꿔",
    "옮겨", "지워", "끝내", "없애", "시켜", "짜", "시작", "실행", "진행", "수정", "구현", "추가",
    "작성", "ㄱㄱ", "고고",
];
/// How a polite request ends, in the form of a question.
const REQUESTS: &[&str] =
    &["줄래", "줄래요", "주실래요", "주시겠어요", "줄 수 있어", "줄 수 있어요", "주실 수 있나요"];
/// Statements that end as a request does.
#[rustfmt::skip]
const REMARKS: &[&str] = &[
    "궁금해", "이상해", "못해", "못 해", "안 해", "안해", "필요해", "가능해", "불편해", "위험해",
    "생각해", "좋아해", "실패해", "나 봐", "가 봐", "야 해", "진짜", "사용자",
];
/// Signs of a request for words about the keyword, or of reported speech.
#[rustfmt::skip]
const TALK: &[&str] = &[
    "알려", "설명해", "가르쳐", "뭐", "무엇", "뭔", "방법", "사용법", "차이", "어떻게", "라고",
    "라는", "는 법",
];
/// The verbs that switch a mode on, which take 하다 or 시키다.
const ACTIVATIONS: &[&str] =
    &["실행", "시작", "사용", "가동", "발동", "적용", "활성화", "이용", "진행"];
/// The same for native verbs, already in the form that a request uses.
#[rustfmt::skip]
const NATIVE_ACTIVATIONS: &[&str] = &[
    "켜", "켜서", "켜고", "켜줘", "켜주세요", "돌려", "돌려서", "돌려줘", "돌려주세요", "돌리고",
    "써", "써서", "써줘",
];

pub(super) fn is_hangul(c: char) -> bool {
    ('가'..='힣').contains(&c) || ('ㄱ'..='ㅣ').contains(&c)
}

/// Whether a request's verb can end in this syllable.
pub(super) fn ends_a_verb(c: char) -> bool {
    "줘요라해봐자다오쳐려켜".contains(c)
}

pub(super) fn is_command(mention: &Mention<'_>) -> bool {
    let (says_mode, after) = without_mode(mention.after);
    let first_word = after.split([' ', ',']).next().unwrap_or_default();
    let is_attached = says_mode || !mention.after.starts_with(' ');
    if is_talk(after) || mention.has_other_meaning() {
        return false;
    }
    if after.is_empty() || after.starts_with(':') {
        return mention.leads_prompt() && !mention.has_question_mark;
    }
    let is_order = is_request(after, mention.has_question_mark);
    if matches!(first_word, "로" | "으로") {
        let task = after[first_word.len()..].trim_start_matches([' ', ',']);
        // "이름을 ralph로 바꿔줘" makes the keyword a value; "ralph로 만든 코드" says where a thing came from.
        let is_value = starts_with_any(
            task,
            &[
                "바꿔",
                "바꾸",
                "변경",
                "설정해",
                "설정하",
                "지정",
                "이름",
                "치환",
                "교체",
                "통일",
                "검색해",
                "저장해",
                "표시",
            ],
        );
        let sets_value = (is_value && (!says_mode || !mention.before.trim().is_empty()))
            || (!says_mode && !mention.name.is_coined && lacks_a_new_value(task));
        // "오토파일럿으로 가면 죽는데 고쳐줘" tells where it goes wrong, unless a comma sets the name off.
        let tells_circumstance = !after[first_word.len()..].starts_with(',')
            && task.split([' ', ',']).any(|word| word.ends_with("는데") || word.ends_with("던데"));
        let names_it =
            ["이름", "명을", "값을", "값은"].iter().any(|noun| mention.before.contains(noun));
        return is_order
            && !sets_value
            && !names_it
            && !tells_circumstance
            && !describes_a_noun(task);
    }
    let verb = after.strip_prefix(['을', '를']).unwrap_or(after).trim_start();
    let verb = verb.strip_prefix("좀 ").unwrap_or(verb);
    if activates(verb) {
        return is_order && !describes_a_noun(verb) && !verb.contains("는데");
    }
    match mention.name.action {
        Action::Cancel if is_attached => {
            matches!(first_word, "해" | "해줘" | "해주세요" | "하고" | "해요")
        }
        Action::Cancel => {
            !mention.has_question_mark
                && (!is_noun(first_word)
                    || starts_with_any(first_word, &["그만", "멈", "중지", "취소", "종료"]))
                && !starts_with_any(after, &["안 ", "했", "쳤"])
        }
        Action::Hint { .. } if starts_with_any(verb, &["해", "부탁"]) => is_order,
        Action::Wiki => false,
        // With no particle, the name could as well describe the noun after it: "오토파일럿 버튼".
        _ => {
            let is_distinct =
                mention.name.is_coined || mention.typed == "ralph" || after.starts_with(',');
            is_order
                && is_distinct
                && mention.leads_prompt()
                && (!is_attached || after.starts_with(','))
                && !is_noun(first_word)
        }
    }
}

/// Whether the first clause changes a thing and does not say into what, which leaves the name as
/// the new value: "랄프로 작성자를 바꿔줘".
fn lacks_a_new_value(task: &str) -> bool {
    let verbs = [
        "바꿔",
        "바꾸",
        "변경해",
        "변경하",
        "설정해",
        "설정하",
        "지정해",
        "치환",
        "교체해",
        "명명",
        "지어",
    ];
    let clause = task.split_inclusive("고 ").next().unwrap_or_default();
    clause.split(' ').any(|word| starts_with_any(word, &verbs))
        && !clause.split(' ').any(|word| word.ends_with(['로', '게']))
}

pub(super) fn is_talk(text: &str) -> bool {
    // "어떻게든" is "by any means", and "고치고 결과 알려줘" asks for the work first.
    let text = text.replace("어떻게든", "");
    let first_clause = text.split_inclusive("고 ").next().unwrap_or_default();
    TALK.iter().any(|sign| first_clause.contains(sign))
        || ["방법", "는 법", "라고", "는지"]
            .iter()
            .any(|sign| text.contains(sign) && text.contains(['알', '설']))
}

/// Whether the words after a name say not to use it.
pub(super) fn refuses(after: &str) -> bool {
    let (_, after) = without_mode(after);
    let after = after.strip_prefix("으로").or_else(|| after.strip_prefix('로')).unwrap_or(after);
    let after = after.trim_start_matches(['은', '는', '을', '를', '도', ' ']);
    let mut words = after
        .split(' ')
        .filter(|word| !matches!(*word, "절대" | "아직" | "지금" | "이제" | "다시"));
    let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let is_use = starts_with_any(first, ACTIVATIONS)
        || starts_with_any(first, &["쓰지", "하지", "켜지", "돌리지"]);
    starts_with_any(first, &["말고", "없이", "빼고", "대신", "금지", "끄고", "꺼"])
        || first == "안"
        || (is_use
            && (starts_with_any(
                second,
                &["말고", "말아", "말자", "마세", "마라", "마요", "마십", "않", "금지", "없이"],
            ) || matches!(second.trim_end_matches(','), "안" | "마")
                || first.contains("지마")
                || first.contains("지말")))
}

fn without_mode(after: &str) -> (bool, &str) {
    let after = after.trim();
    let rest = after.strip_prefix("모드").or_else(|| after.strip_prefix("루프"));
    (rest.is_some(), rest.unwrap_or(after).trim_start())
}

fn is_request(sentence: &str, has_question_mark: bool) -> bool {
    let sentence =
        sentence.trim_end_matches(|c: char| !is_hangul(c) || matches!(c, 'ㅎ' | 'ㅋ' | 'ㅠ'));
    let ends_with = |text: &str, endings: &[&str]| {
        endings.iter().any(|ending| text.trim_end().ends_with(ending))
    };
    let is_order = |clause: &str| ends_with(clause, IMPERATIVES) && !ends_with(clause, REMARKS);
    ends_with(sentence, REQUESTS)
        || (!has_question_mark
            && (is_order(sentence)
                || sentence.split(',').any(|clause| ends_with(clause, &["줘", "주세요"]))))
}

fn activates(verb: &str) -> bool {
    let first_word = verb.split([' ', ',']).next().unwrap_or_default();
    let is_conjugated = |rest: &str| {
        let is_request = starts_with_any(
            rest.trim_start(),
            &["해", "하고", "하여", "하자", "하세요", "시켜", "부탁", "좀", "후"],
        );
        rest.is_empty()
            || rest.starts_with([',', ':'])
            || (is_request && !starts_with_any(rest, &["해도", "해야", "해봤", "해 봤"]))
    };
    NATIVE_ACTIVATIONS.contains(&first_word)
        || ACTIVATIONS.iter().filter_map(|stem| verb.strip_prefix(stem)).any(is_conjugated)
}

/// Whether the verb after the name belongs to a relative or a conditional clause.
fn describes_a_noun(text: &str) -> bool {
    let mut words = text.split(' ');
    let (verb, next) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let stems = [
        "실행", "시작", "전환", "진입", "돌", "만든", "만들", "작성", "생성", "사용", "동작",
        "작동", "진행", "배포", "작업", "수정", "고친", "짠", "된", "되", "하", "한", "했",
    ];
    let is_subordinate = verb
        .ends_with(['는', '한', '된', '던', '할', '될', '면', '든', '린', '릴', '친', '짠'])
        || verb.contains(['했', '렸']);
    (is_subordinate && starts_with_any(next, &["이유", "원인", "조건", "경우", "결과", "까닭"]))
        || starts_with_any(verb, &stems)
            && (is_subordinate || matches!(next, "중" | "중인" | "시" | "때" | "있는"))
}

/// Nouns that a name commonly describes.
fn is_noun(word: &str) -> bool {
    #[rustfmt::skip]
    let nouns = [
        "문서", "설정", "코드", "함수", "파일", "폴더", "관련", "기능", "모듈", "로그", "키워드",
        "명령", "옵션", "버튼", "이름", "단어", "상태", "실행", "사용", "계정", "브랜치", "스킬",
        "설명", "동작", "종료", "중지", "취소", "삭제", "제거", "멈", "그만", "님", "씨", "한테",
        "에게", "에서", "때문", "같은",
    ];
    (starts_with_any(word, &nouns) && !word.starts_with("로그인"))
        || matches!(
            word,
            "은" | "는" | "이" | "가" | "을" | "를" | "의" | "에" | "와" | "과" | "랑"
        )
}
