//! `bindgen INPUT.wasm FOLDER` does what `wasm-bindgen --target web --out-name bindings` does.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, input, folder] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        return Err("usage: bindgen INPUT.wasm FOLDER".into());
    };
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(input)
        .out_name("bindings")
        .web(true)?
        .omit_default_module_path(true)
        .generate(folder)?;
    Ok(())
}
