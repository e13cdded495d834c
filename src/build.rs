fn main() {
    napi_build::setup();
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "macos") {
        // The default install name is the path at which the library was linked.
        println!("cargo:rustc-cdylib-link-arg=-Wl,-install_name,@rpath/addon.node");
    }
}
