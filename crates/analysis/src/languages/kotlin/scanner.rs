//! Keeps the grammar's scanner from aborting the process, which it does when 512 strings are open at once.
//!
//! No look at the text can rule that out, since a syntax error may leave a string open. So the parser gets a copy of
//! the grammar whose scanner first checks how full it is.

use std::cell::Cell;
use std::ffi::{c_char, c_uint, c_void};
use std::mem::MaybeUninit;
use std::sync::OnceLock;

/// The scanner's state takes two bytes for each open string.
const MAX_STATE_BYTES: c_uint = 2 * 400;
/// The size of the buffer that tree-sitter gives a scanner for its state.
const BUFFER_BYTES: usize = 1024;
const KNOWN_LAYOUT: usize = 14;

type Scan = unsafe extern "C" fn(*mut c_void, *mut c_void, *const bool) -> bool;
type Serialize = unsafe extern "C" fn(*mut c_void, *mut c_char) -> c_uint;

/// `TSLanguage` of tree-sitter's `parser.h`, in version 14 of its ABI.
#[derive(Clone, Copy)]
#[repr(C)]
struct RawGrammar {
    counts: [u32; 9],
    max_alias_sequence_length: u16,
    tables_and_lexers: [*const c_void; 15],
    keyword_capture_token: u16,
    scanner_tables_and_life_cycle: [*const c_void; 4],
    scan: Scan,
    serialize: Serialize,
    deserialize: *const c_void,
    primary_state_ids: *const c_void,
}

static SCANNER: OnceLock<(Scan, Serialize)> = OnceLock::new();

thread_local! {
    static WAS_FULL: Cell<bool> = const { Cell::new(false) };
}

pub fn guarded_grammar() -> tree_sitter::Language {
    let grammar = tree_sitter::Language::from(tree_sitter_kotlin_sg::LANGUAGE);
    assert_eq!(grammar.abi_version(), KNOWN_LAYOUT, "RawGrammar must follow the grammar's parser.h");
    // SAFETY: the version fixes the layout. The grammar is static data, and its copy is never freed.
    unsafe {
        let raw = *grammar.into_raw().cast::<RawGrammar>();
        SCANNER.get_or_init(|| (raw.scan, raw.serialize));
        tree_sitter::Language::from_raw(Box::into_raw(Box::new(RawGrammar { scan, ..raw })).cast())
    }
}

/// Whether the scanner was full at any time since this thread last asked.
pub fn take_overflow() -> bool {
    WAS_FULL.take()
}

unsafe extern "C" fn scan(state: *mut c_void, lexer: *mut c_void, expected: *const bool) -> bool {
    let Some((scan, serialize)) = SCANNER.get() else { return false };
    let mut buffer = MaybeUninit::<[c_char; BUFFER_BYTES]>::uninit();
    // SAFETY: these are the parser's own arguments, and the buffer is as large as the parser's.
    unsafe {
        let is_full = serialize(state, buffer.as_mut_ptr().cast()) > MAX_STATE_BYTES;
        WAS_FULL.set(WAS_FULL.get() || is_full);
        !is_full && scan(state, lexer, expected)
    }
}
