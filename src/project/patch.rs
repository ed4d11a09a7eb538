//! A tuning as a patch of the game's files. It is only ever shown and saved, and never applied.

use std::collections::BTreeMap;

use similar::TextDiff;

use crate::diagnostic::Result;
use crate::physics::Tuning;
use crate::source::{Tunable, tunable_named};

/// `git apply` and `patch` pass over such a line.
pub(super) const HEADING: &str =
    "Tuned in tileprobe. Apply it in the project's folder, with `patch -p1` or `git apply`.\n";

/// In the unified format, with a line on either side of each change.
pub(crate) fn patch_for(tuning: &Tuning, tunables: &[Tunable]) -> Result<String> {
    let mut by_file: BTreeMap<&str, Vec<(&Tunable, f64)>> = BTreeMap::new();
    for (name, value) in tuning {
        let tunable = tunable_named(tunables, name)?;
        by_file.entry(&tunable.written.file).or_default().push((tunable, *value));
    }
    let mut patch = HEADING.to_owned();
    for (file, mut changes) in by_file {
        let old = changes[0].0.written.text.clone();
        let mut new = old.to_string();
        // From the end, so that the places before stay where they are.
        changes.sort_by_key(|(tunable, _)| std::cmp::Reverse(tunable.written.bytes.start));
        for (tunable, value) in changes {
            let [before, after] = &tunable.written.around;
            new.replace_range(
                tunable.written.bytes.clone(),
                &format!("{before}{}{after}", tunable.literal(value)),
            );
        }
        let difference = TextDiff::from_lines(&*old, &*new);
        patch += &difference
            .unified_diff()
            .context_radius(1)
            .header(&format!("a/{file}"), &format!("b/{file}"))
            .to_string();
    }
    Ok(patch)
}
