//! What must stay true of the docs.

use std::fs;
use std::path::PathBuf;

#[test]
fn every_link_in_the_docs_leads_somewhere() {
    let pages = fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path());
    for page in pages.chain(["README.md", "CHANGELOG.md"].map(PathBuf::from)) {
        for rest in
            fs::read_to_string(&page).unwrap().split("](").skip(1).filter(|rest| !rest.starts_with("http"))
        {
            let target = rest.split([')', '#']).next().unwrap();
            assert!(page.with_file_name(target).exists(), "{} links to {target}", page.display());
        }
    }
}
