//! Settings as people's editors save them, and in the folders where people keep them.

use std::fs;

use serde_json::{Value, json};

use crate::{Scratch, USER, column, on_stop, running, stdout};

const COMMAND: &str = "echo 'déjà vu'";

fn doctor_of(settings: &[u8]) -> Value {
    let scratch = Scratch::new(&json!({USER: ""}));
    fs::write(scratch.path(USER), settings).unwrap();
    scratch.run("install");
    scratch.doctor()
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let clean = format!("{:#}\n", on_stop(&[COMMAND]));
    let hooks = |report: &Value| {
        ["id", "summary", "line"].map(|key| report["hooks"]["Stop"][0][key].clone())
    };
    let wanted = hooks(&doctor_of(clean.as_bytes()));
    assert_eq!(wanted[1], COMMAND);
    let windows = clean.replace('\n', "\r\n");
    for saved in [
        format!("\u{feff}{clean}"),
        format!("\u{feff}{windows}"),
        windows,
        clean.replace("  ", "\t"),
    ] {
        let report = doctor_of(saved.as_bytes());
        assert_eq!(
            (hooks(&report), &report["warnings"]),
            (wanted.clone(), &json!([])),
            "{saved:?}"
        );
    }
}

#[test]
fn another_encoding_is_named() {
    let clean = on_stop(&[COMMAND]).to_string();
    let utf_16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin_1 = clean.chars().map(|character| u8::try_from(character).unwrap()).collect();
    for saved in [utf_16, latin_1] as [Vec<u8>; 2] {
        assert_eq!(column(&doctor_of(&saved)["warnings"], "remedy"), ["Save it as UTF-8"]);
    }
}

#[test]
fn a_project_may_have_spaces_quotes_and_accents_in_its_path() {
    let folder = "Zoë's \"work\" $HOME";
    let command = r#"printf %s "$CLAUDE_PROJECT_DIR" >&2; exit 2"#;
    let scratch =
        Scratch::new(&json!({format!("{folder}/.claude/settings.json"): on_stop(&[command])}));
    let run = |line: &str| stdout(scratch.command(line).current_dir(scratch.path(folder)));
    run("trust --yes");
    assert_eq!(running(&scratch.doctor_in(folder)), [command]);
    let fired: Value = serde_json::from_str(&run("fire Stop --json")).unwrap();
    assert!(
        fired["outcome"]["reason"]
            .as_str()
            .unwrap()
            .ends_with(scratch.path(folder).to_str().unwrap())
    );
}

#[test]
fn frontmatter_loads_with_any_line_ends() {
    for end in ["\n", "\r\n", "\r"] {
        let lines =
            ["---", "hooks:", "  Stop: [{hooks: [{type: command, command: x}]}]", "---", ""];
        let scratch = Scratch::new(&json!({"home/.claude/skills/a/SKILL.md": lines.join(end)}));
        assert_eq!(scratch.doctor()["hooks"]["Stop"][0]["line"], 3, "{end:?}");
    }
}
