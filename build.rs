//! `include_dir!` does not tell Cargo which files it embeds, so a change to the page would go unseen.

fn main() {
    let embedded =
        if std::env::var_os("CARGO_FEATURE_CLI").is_some() { &["web/app", "web/shared"][..] } else { &[] };
    for path in ["build.rs"].iter().chain(embedded) {
        println!("cargo::rerun-if-changed={path}");
    }
}
