//! Gives the Windows programs their icon and their manifest.

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=packaging/icon.ico");
    println!("cargo::rerun-if-changed=packaging/windows.manifest");
    // The resource compiler comes with Windows' own linker, so a check from another system goes without.
    if cfg!(windows) && std::env::var_os("CARGO_CFG_WINDOWS").is_some() {
        let mut resources = winresource::WindowsResource::new();
        resources.set_icon("packaging/icon.ico").set_manifest_file("packaging/windows.manifest");
        resources.compile()?;
    }
    Ok(())
}
