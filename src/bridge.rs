//! From Rust futures to JavaScript promises, with no panic crossing over.

use napi::Env;
use napi::bindgen_prelude::{Object, ToNapiValue, Utf16String};
use napi::threadsafe_function::ThreadsafeFunction;

use crate::runtime::RUNTIME;

/// A JavaScript function that any thread may call, and that does not keep pi running.
pub type Callback<T> = ThreadsafeFunction<T, (), T, napi::Status, false, true>;

/// `work` only waits: the engine has begun the work itself on another thread.
pub fn promise<T: ToNapiValue + Send + 'static>(
    env: &Env,
    work: impl Future<Output = session::Result<T>> + Send + 'static,
) -> napi::Result<Object<'_>> {
    let work = RUNTIME.spawn(work);
    let (deferred, promise) = env.create_deferred()?;
    RUNTIME.spawn(async move {
        match work.await.unwrap_or(Err(session::Error::Bug)) {
            Ok(value) => deferred.resolve(move |_| Ok(value)),
            Err(error) => deferred.reject(napi::Error::from_reason(error.to_string())),
        }
    });
    Ok(promise)
}

/// Long texts cross as UTF-16, which JavaScript only has to copy. They are converted on a work thread.
pub fn from_js(text: &[u16]) -> String {
    let mut converted = "\0".repeat(text.len() * 3);
    let length = encoding_rs::mem::convert_utf16_to_str(text, &mut converted);
    converted.truncate(length);
    converted.shrink_to_fit();
    converted
}

pub fn to_js(text: &str) -> Utf16String {
    let mut converted = vec![0; text.len()];
    let length = encoding_rs::mem::convert_str_to_utf16(text, &mut converted);
    converted.truncate(length);
    converted.into()
}
