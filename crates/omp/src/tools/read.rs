//! Read, WebFetch and Skill: OMP's `read` is all three.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use hookrig_engine::files::read_text;
use serde_json::{Value, json};

use super::{Input, Surroundings, View, object, paths, required, text};
use crate::wire::ToolResult;

/// OMP shows what it extracts from these, and not their text.
const CONVERTED: [&str; 2] = ["ipynb", "rtf"];

pub fn url_of(path: &str) -> Option<String> {
    let path = path.trim();
    let starts = |prefix: &str| {
        path.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    };
    let url = without_selector_if_past_the_host(path);
    if starts("www.") {
        return Some(format!("https://{url}"));
    }
    let (scheme, rest) = url.split_once(':').filter(|_| starts("http:/") || starts("https:/"))?;
    Some(format!("{scheme}://{}", rest.trim_start_matches('/')))
}

/// `host:8080` is a port, and `host/page:80` a line.
fn without_selector_if_past_the_host(url: &str) -> &str {
    let (base, _) = split_selector(url);
    let has_path = base.split_once("://").map_or(base, |(_, rest)| rest).contains('/');
    if has_path { base } else { url.strip_suffix(":raw").unwrap_or(url) }
}

pub fn skill_of(path: &str) -> Option<&str> {
    let (scheme, rest) = paths::split_scheme(path.trim().trim_start_matches('@'))?;
    let name = split_selector(rest).0;
    let name = name.strip_suffix("/SKILL.md").unwrap_or(name).trim_end_matches('/');
    (scheme == "skill" && !name.is_empty() && !name.contains('/')).then_some(name)
}

pub fn views(input: &Input, surroundings: Surroundings<'_>) -> Vec<View> {
    let view = |(file, selector): (PathBuf, &str)| {
        let (offset, limit) = range_of(selector).unzip();
        View::new(
            "Read",
            input,
            json!({"file_path": file, "offset": offset, "limit": limit.flatten()}),
        )
    };
    targets(text(input, "path"), surroundings).into_iter().map(view).collect()
}

type Target<'a> = (PathBuf, &'a str);

/// The files that a path names, each with its selector.
///
/// Where it is no file as it stands, OMP tries it as a list, as a way into an archive, in other
/// spellings, and as the end of a longer path. Guards hear of whatever any of these finds.
fn targets<'a>(path: &'a str, surroundings: Surroundings<'_>) -> Vec<Target<'a>> {
    let whole = match target(path, surroundings) {
        Ok(found) => return vec![found],
        Err(missing) => missing,
    };
    let parts = parts_of_list(path, surroundings).into_iter();
    let mut found: Vec<_> = parts.flat_map(|part| targets(part, surroundings)).collect();
    let base = split_selector(path).0;
    let other = paths::container(base, surroundings).or_else(|| paths::locate(base, surroundings));
    let is_new = |file: &PathBuf| found.iter().all(|(known, _)| known != file);
    found.extend(other.filter(is_new).map(|file| (file, whole.1)));
    if found.is_empty() { vec![whole] } else { found }
}

/// Each part is shorter than the list.
fn parts_of_list<'a>(path: &'a str, surroundings: Surroundings<'_>) -> Vec<&'a str> {
    let ways = [&[';'][..], &[','], &[' ', '\t', '\n'], &[',', ' ', '\t', '\n']];
    for separators in ways.into_iter().filter(|separators| path.contains(*separators)) {
        let parts = path.split(separators).map(|part| part.trim().trim_matches('"'));
        let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
        let is_there = |part: &&str| target(part, surroundings).is_ok();
        if separators == [';'] || parts.iter().any(is_there) {
            return parts;
        }
    }
    Vec::new()
}

/// Fails, with what it would be, if there is no such file.
fn target<'a>(path: &'a str, surroundings: Surroundings<'_>) -> Result<Target<'a>, Target<'a>> {
    let is_there = |file: &PathBuf| paths::is_opaque(path) || file.symlink_metadata().is_ok();
    let found = |text: &str| Some(paths::resolve(text, surroundings)).filter(is_there);
    if let Some(literal) = found(path) {
        return Ok((literal, ""));
    }
    let (base, selector) = split_selector(path);
    match found(base).or_else(|| found(&base.replace("\\ ", " "))) {
        Some(file) => Ok((file, selector)),
        None => Err((paths::resolve(base, surroundings), selector)),
    }
}

/// Splits `a.txt:5-9:raw` into the path and its line ranges.
fn split_selector(path: &str) -> (&str, &str) {
    let is_mode =
        |part: &str| ["raw", "conflicts", "img"].iter().any(|mode| part.eq_ignore_ascii_case(mode));
    let is_ranges = |part: &str| {
        part.contains(|c: char| c.is_ascii_digit())
            && part.chars().all(|c| c.is_ascii_digit() || "Ll-+.,".contains(c))
    };
    let (mut base, mut ranges) = (path, "");
    for _ in 0..2 {
        match base.rsplit_once(':') {
            Some((rest, part)) if !rest.is_empty() && is_mode(part) => base = rest,
            Some((rest, part)) if !rest.is_empty() && ranges.is_empty() && is_ranges(part) => {
                (base, ranges) = (rest, part)
            }
            _ => break,
        }
    }
    (base, ranges)
}

/// The first line, and the number of lines up to the last, that some ranges cover.
fn range_of(ranges: &str) -> Option<(u64, Option<u64>)> {
    let bounds = |range: &str| {
        let range = range.replace(['L', 'l'], "").replace("..", "-");
        let (first, last) = range.split_once(['-', '+']).unwrap_or((&range, ""));
        let (first, last) = (first.parse::<u64>().ok()?, last.parse::<u64>().ok());
        let from_count = |count: u64| first.saturating_add(count).saturating_sub(1);
        Some((first, if range.contains('+') { last.map(from_count) } else { last }))
    };
    let all: Vec<_> = ranges.split(',').map(bounds).collect::<Option<_>>()?;
    let first = all.iter().map(|(first, _)| *first).min()?;
    let last = all.iter().try_fold(0, |latest: u64, (_, last)| Some(latest.max((*last)?)));
    Some((first, last.map(|last| last.saturating_add(1).saturating_sub(first))))
}

pub fn rewrite(own: &Input, views: &[View], inputs: &[Input]) -> Result<Input, String> {
    let place =
        |input: &Input| ["file_path", "offset", "limit"].map(|field| input.get(field).cloned());
    if views.iter().zip(inputs).all(|(view, input)| place(&view.input) == place(input)) {
        return Ok(own.clone());
    }
    let spell = |input: &Input| {
        let number = |field: &str| input.get(field).and_then(Value::as_u64);
        let path = required(input, "file_path")?;
        Ok(match (number("offset").map(|offset| offset.max(1)), number("limit")) {
            (None, None) => path.to_owned(),
            (Some(offset), None) => format!("{path}:{offset}-"),
            (offset, Some(limit)) => format!("{path}:{}+{limit}", offset.unwrap_or(1)),
        })
    };
    let paths: Vec<_> = inputs.iter().map(spell).collect::<Result<_, String>>()?;
    Ok(object(json!({"path": paths.join("; ")})))
}

/// The file's own text for the lines that the model is shown, which may be more than it asked for.
pub fn response(view: &View, result: &ToolResult, is_alone: bool) -> Value {
    if let Some(image) =
        result.content.iter().find(|block| block["type"] == "image").filter(|_| is_alone)
    {
        return json!({"type": "image", "file": {"base64": image["data"], "type": image["mimeType"]}});
    }
    let asked = text(&view.input, "file_path");
    let shown = &result.details["displayContent"];
    let path = Path::new(
        result.details["meta"]["source"]["value"].as_str().filter(|_| is_alone).unwrap_or(asked),
    );
    let is_converted =
        path.extension().is_some_and(|found| CONVERTED.iter().any(|kind| found == *kind));
    let line = |value: &Value| value.as_u64().and_then(|line| usize::try_from(line).ok());
    let start = line(&shown["startLine"]).unwrap_or(1).max(1);
    let (content, total) = match read_text(path) {
        Ok(whole) if !is_converted => {
            let whole = super::change::plain(&whole);
            let lines: Vec<_> = whole.split('\n').collect();
            let last_shown = shown["lineNumbers"]
                .as_array()
                .and_then(|numbers| numbers.iter().filter_map(line).max());
            let reaches_the_end = |last: &usize| *last >= whole.lines().count();
            let end = last_shown.filter(|last| !reaches_the_end(last)).unwrap_or(lines.len());
            (lines.get(start - 1..end).unwrap_or_default().join("\n"), Some(lines.len()))
        }
        _ => (
            shown["text"].as_str().map_or_else(|| result.text(), str::to_owned),
            line(&result.details["totalLines"]),
        ),
    };
    let count = content.split('\n').count();
    let file = json!({
        "filePath": asked, "content": content, "numLines": count, "startLine": start, "totalLines": total.unwrap_or(count),
    });
    json!({"type": "text", "file": file})
}

/// Keeps OMP's header and numbering where the result had them, since its edits rely on both.
pub fn render(response: &Value, result: &ToolResult) -> Option<String> {
    let file = Some(&response["file"]).filter(|_| response["type"] == "text")?;
    let (content, start) = (file["content"].as_str()?, file["startLine"].as_u64()?);
    let original = result.text();
    let first_line = original.lines().next().unwrap_or_default();
    if paths::without_header(first_line) == first_line || !first_line.contains('#') {
        return Some(content.to_owned());
    }
    Some(content.lines().zip(start..).fold(first_line.to_owned(), |mut text, (line, number)| {
        let _ = write!(text, "\n{number}:{line}");
        text
    }))
}

pub fn fetch_view(input: &Input) -> View {
    View::new("WebFetch", input, json!({"url": url_of(text(input, "path")), "prompt": ""}))
}

pub fn fetch_response(view: &View, result: &ToolResult) -> Value {
    let text = result.text();
    // OMP gives no status, but notes one that is no success.
    let mut notes =
        result.details["notes"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let status = notes.find_map(|note| note.split_once("HTTP ")?.1.get(..3)?.parse::<u16>().ok());
    json!({
        "bytes": text.len(),
        "code": status.unwrap_or(200),
        "codeText": if status.is_none() { "OK" } else { "" },
        "result": text,
        "durationMs": result.duration_ms,
        "url": view.input["url"],
    })
}

pub fn skill_view(input: &Input) -> View {
    View::new("Skill", input, json!({"skill": skill_of(text(input, "path"))}))
}

pub fn rewrite_skill(updated: &Input) -> Result<Input, String> {
    Ok(object(json!({"path": format!("skill://{}", required(updated, "skill")?)})))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn selectors_become_an_offset_and_a_limit() {
        for (path, wanted) in [
            ("a:5", Some((5, None))),
            ("a:5-", Some((5, None))),
            ("a:L5..L9:raw", Some((5, Some(5)))),
            ("a:raw:5+3", Some((5, Some(3)))),
            ("a:20-21,5-6", Some((5, Some(17)))),
            ("a:-60", None),
            ("a:raw", None),
        ] {
            let (base, ranges) = split_selector(path);
            assert_eq!((base, range_of(ranges)), ("a", wanted), "{path}");
        }
    }

    #[test]
    fn a_port_is_no_selector() {
        assert_eq!(url_of("http://localhost:8080").unwrap(), "http://localhost:8080");
        assert_eq!(url_of("HTTPS:/a.test/b:1-9").unwrap(), "HTTPS://a.test/b");
        assert_eq!(url_of("www.a.test:raw").unwrap(), "https://www.a.test");
        assert_eq!(url_of("httpd.conf"), None);
    }
}
