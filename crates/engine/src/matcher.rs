//! A group's `matcher`: everything, a list of exact names, or a JavaScript expression.

/// The longest matcher that is accepted, in bytes.
const LENGTH_LIMIT: usize = 4096;
/// The most groups that an expression may have. Its parser recurses on them.
const GROUP_LIMIT: usize = 100;
const BACKTRACK_LIMIT: usize = 100_000;

#[derive(Debug)]
pub struct Matcher {
    text: String,
    form: Form,
    /// No shorter subject can match. Most hooks of a large set are ruled out by this alone.
    shortest: usize,
}

#[derive(Debug)]
enum Form {
    Everything,
    Names(Vec<String>),
    Expression(regress::Regex),
    /// One that could backtrack for ever, run on an engine that gives up.
    Bounded(fancy_regex::Regex),
}

impl Matcher {
    /// Fails with the reason why Claude Code would never fire the group.
    pub fn parse(text: &str) -> Result<Self, String> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_- ,|".contains(c);
        let form = if text.is_empty() || text == "*" {
            Form::Everything
        } else if text.len() > LENGTH_LIMIT || text.matches('(').count() > GROUP_LIMIT {
            return Err(format!("it is over {LENGTH_LIMIT} bytes or {GROUP_LIMIT} groups"));
        } else if text.chars().all(is_plain) {
            Form::Names(split(text, &['|', ',']))
        } else {
            let expression = regress::Regex::new(text).map_err(|error| error.to_string())?;
            if may_backtrack_badly(text) {
                let mut builder = fancy_regex::RegexBuilder::new(text);
                let bounded = builder.backtrack_limit(BACKTRACK_LIMIT).build();
                Form::Bounded(bounded.map_err(|error| format!("it is too intricate: {error}"))?)
            } else {
                Form::Expression(expression)
            }
        };
        let shortest = if matches!(form, Form::Expression(_)) { literal_start(text) } else { 0 };
        Ok(Self { text: text.to_owned(), form, shortest })
    }

    /// FileChanged's matcher, which lists file names and is never an expression.
    pub fn file_names(text: &str) -> Self {
        let everything = text.is_empty() || text == "*";
        let form = if everything { Form::Everything } else { Form::Names(split(text, &['|'])) };
        Self { text: text.to_owned(), form, shortest: 0 }
    }

    /// The matcher of an event that ignores it.
    pub fn ignored(text: &str) -> Self {
        Self { text: text.to_owned(), form: Form::Everything, shortest: 0 }
    }

    /// As written; empty where there was none.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn matches_everything(&self) -> bool {
        matches!(self.form, Form::Everything)
    }

    /// The exact names, if it is a list of them.
    pub fn names(&self) -> Option<&[String]> {
        match &self.form {
            Form::Names(names) => Some(names),
            _ => None,
        }
    }

    pub fn matches(&self, subject: &str) -> bool {
        match &self.form {
            _ if subject.len() < self.shortest => false,
            Form::Everything => true,
            Form::Names(names) => names.iter().any(|name| name == subject),
            Form::Expression(expression) => expression.find(subject).is_some(),
            // When unsure, a guard runs.
            Form::Bounded(expression) => expression.is_match(subject).unwrap_or(true),
        }
    }
}

/// An expression's alternatives, without going into its groups.
pub(crate) fn alternatives(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_i32;
    let parts = text.split(move |character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth == 0 && matches!(character, '|' | ',')
    });
    parts.map(str::trim)
}

/// What to write in place of a matcher that lists permission rules, such as `Write(docs/**)`.
pub(crate) fn remedy_for_rules(text: &str) -> Option<String> {
    let tool_of = |part| {
        let is_a_rule = str::ends_with(part, ')') && !part.contains('\\');
        let tool = if is_a_rule { part.split_once('(')?.0 } else { part };
        let is_a_name =
            tool.starts_with(char::is_uppercase) && tool.chars().all(char::is_alphabetic);
        is_a_name.then_some(tool)
    };
    let rules: Vec<_> = alternatives(text).collect();
    let mut tools = rules.iter().copied().map(tool_of).collect::<Option<Vec<_>>>()?;
    tools.dedup();
    let matcher = tools.join("|");
    let fields: Vec<_> = rules.iter().map(|rule| format!("\"if\": {rule:?}")).collect();
    let place = if rules.len() == 1 { "in the handler" } else { "a handler for each of" };
    Some(format!("Write \"matcher\": {matcher:?}, and {place} {}", fields.join(", ")))
}

fn split(text: &str, separators: &[char]) -> Vec<String> {
    let names = text.split(separators).map(str::trim);
    names.filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

/// How many plain characters every match of an expression starts with.
fn literal_start(expression: &str) -> usize {
    let plain = expression.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    // The last may be optional, and an alternative may need none.
    if expression.contains('|') { 0 } else { plain.count().saturating_sub(1) }
}

/// Whether backtracking could be worse than a small power of the subject's length: there is a
/// repeated group, or there are many choices in a row.
fn may_backtrack_badly(expression: &str) -> bool {
    let repeats_a_group = [")*", ")+", "){"].iter().any(|mark| expression.contains(mark));
    let loops = expression.matches(['*', '+', '{']).count();
    let choices = expression.matches(['?', '(']).count();
    repeats_a_group || loops > 2 || choices > 6
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fires(matcher: &str, subject: &str) -> bool {
        Matcher::parse(matcher).unwrap().matches(subject)
    }

    #[test]
    fn plain_text_is_a_list_of_exact_names() {
        assert!(fires("Bash, Read|Edit", "Read"));
        assert!(!fires("mcp__server", "mcp__server__tool"));
        assert!(!fires("Bash Read", "Bash"));
    }

    #[test]
    fn expressions_follow_javascript() {
        assert!(fires("^(?!Read)", "Bash"));
        assert!(fires("as.", "Bash"));
        assert!(Matcher::parse("(?i)bash").is_err());
        assert!(Matcher::parse("*.ts").is_err());
    }

    #[test]
    fn runaway_expressions_end() {
        let subject = "a".repeat(120);
        assert!(!fires("^(a+)+b$", &subject));
        assert!(!fires(".*.*.*.*.*.*.*.*b", &subject));
        assert!(fires(r"^(a|aa)+\1(?=b)", &subject), "giving up fires the hook");
    }
}
