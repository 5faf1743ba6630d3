//! Which of the user's approvals count for the file that is being read.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Project;
use crate::trust::{Grant, Trust};

/// A folder whose files are being read, and what the user approved for them.
#[derive(Debug)]
pub(super) struct Approvals {
    pub folder: PathBuf,
    pub own: Option<Grant>,
    /// Those of the folders above it in the repository. They count for files outside `folder`, so
    /// that the repository's plugins and skills guard its subfolders too.
    above: Vec<(PathBuf, Grant)>,
}

impl Approvals {
    pub fn new(folder: &Path, project: &Project, trust: &Trust) -> Self {
        let above = project.ancestry.iter().skip_while(|other| *other != folder).skip(1);
        Self {
            folder: folder.to_owned(),
            own: trust.grant(folder).cloned(),
            above: above
                .filter_map(|folder| Some((folder.clone(), trust.grant(folder)?.clone())))
                .collect(),
        }
    }

    /// The folder for which a hook in `file` is approved, if any.
    pub fn folder_of_hook(&self, file: &Path, fingerprint: &str) -> Option<&Path> {
        let covers = |grant: &Grant| grant.always || grant.hooks.contains(fingerprint);
        self.grants(file).find_map(|(folder, grant)| covers(grant).then_some(folder))
    }

    /// The value that holds for a setting in `file`: `wanted` once it is approved, and until then
    /// the one approved before, if any. `key_in` gives the setting's key in a folder's grant.
    pub fn held(
        &self,
        file: &Path,
        key_in: impl Fn(&Path) -> String,
        wanted: &Value,
    ) -> Option<Value> {
        let approved = self.grants(file).filter_map(|(folder, grant)| {
            if grant.always { Some(wanted) } else { grant.settings.get(&key_in(folder)) }
        });
        approved.min_by_key(|value| *value != wanted).cloned()
    }

    fn grants(&self, file: &Path) -> impl Iterator<Item = (&Path, &Grant)> {
        let own = self.own.iter().map(|grant| (self.folder.as_path(), grant));
        let above = if file.starts_with(&self.folder) { &[] } else { self.above.as_slice() };
        own.chain(above.iter().map(|(folder, grant)| (folder.as_path(), grant)))
    }
}
