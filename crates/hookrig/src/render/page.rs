//! A report for people, built line by line.

use std::path::Path;

use hookrig_files::text::one_line;

use super::layout::wrapped;
use super::style::HEADING;

pub struct Page<'a> {
    pub text: String,
    /// Without one, sentences are not wrapped.
    pub width: Option<usize>,
    /// Paths are shown from these two folders.
    project: &'a Path,
    home: &'a Path,
}

impl<'a> Page<'a> {
    pub fn new(project: &'a Path, home: &'a Path, width: Option<usize>) -> Self {
        Self { text: String::new(), width, project, home }
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend([line.as_ref(), "\n"]);
    }

    pub fn heading(&mut self, title: &str, count: usize) {
        self.line(format!("\n{HEADING}{title}{HEADING:#} ({count})"));
    }

    /// A line that is indented, and wrapped to the width.
    pub fn sentence(&mut self, indent: usize, text: &str) {
        self.line(wrapped(&format!("{:indent$}{text}", ""), indent + 2, self.width));
    }

    /// A path as short as it can be, and safe for a terminal.
    pub fn path(&self, path: &Path) -> String {
        let in_project = path.strip_prefix(self.project).ok();
        let in_project =
            in_project.filter(|rest| self.project != self.home && *rest != Path::new(""));
        let short = match (in_project, path.strip_prefix(self.home)) {
            (Some(rest), _) => rest.to_owned(),
            (None, Ok(rest)) => Path::new("~").join(rest),
            (None, Err(_)) => path.to_owned(),
        };
        one_line(&short.to_string_lossy()).into_owned()
    }

    pub fn place(&self, file: &Path, line: usize) -> String {
        format!("{}:{line}", self.path(file))
    }
}
