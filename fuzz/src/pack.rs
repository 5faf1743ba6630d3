//! The pack's parsers of files, which an import reaches one by one.

use std::fs;

use hookrig_pack::{Machine, Project, import};

pub fn jsonc(text: &str) {
    import_file("project-memory.json", text);
}

pub fn notepad(text: &str) {
    import_file("notepad.md", text);
}

/// Rules and skills have the same header as a wiki page.
pub fn page(text: &str) {
    import_file("wiki/page.md", text);
}

fn import_file(name: &str, text: &str) {
    let scratch = tempfile::tempdir().expect("there is a temporary folder");
    let home = scratch.path();
    let source = home.join(".omc");
    fs::create_dir_all(source.join("wiki")).expect("it can be written");
    fs::write(source.join(name), text).expect("it can be written");
    let machine = Machine {
        home: home.to_owned(),
        claude: home.join("claude"),
        policy: home.join("policy"),
        state: home.join("state"),
        variables: Box::new(|_| None),
    };
    import::from(&source, &Project::find(&machine, home))
        .expect("a bad file is a problem to report, and no error");
}
