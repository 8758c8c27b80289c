//! Prints flank.h: `cargo run -p flank-c-header > bindings/c/include/flank.h`.

use std::path::Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(here.join("cbindgen.toml"))?;
    let header =
        cbindgen::Builder::new().with_config(config).with_src(here.join("../src/lib.rs")).generate()?;
    header.write(std::io::stdout());
    Ok(())
}
