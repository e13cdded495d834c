//! What the text around a word says of it, where there is no syntax to ask.

use crate::words::{is_among, is_word_character, words};

/// Of a very long line.
const LOOK_AROUND: usize = 200;
/// A line with one of these in a word finds members by their names.
const LOOK_UP_STEMS: &str = "attr patch mock spy stub method func call invoke hook handler action __all__";

/// No sentence holds it by chance.
pub fn is_distinctive(name: &str) -> bool {
    let has_hump = name.chars().zip(name.chars().skip(1)).any(|(a, b)| a.is_lowercase() && b.is_uppercase());
    has_hump || name.contains(['_', '$'])
}

/// Whether an object's name suggests a type: `cart`, `old_cart` and `getCart()` do `Cart` or `ShoppingCart`.
pub fn resembles(object: &str, type_name: &str) -> bool {
    let plain = |name: &str| name.to_lowercase().replace(|it: char| !it.is_alphabetic(), "");
    let (object, type_name) = (plain(object), plain(type_name));
    let ends_alike = |object: &str| {
        object.len().min(type_name.len()) > 2 && (object.ends_with(&type_name) || type_name.ends_with(object))
    };
    object == type_name || ends_alike(&object) || object.strip_suffix('s').is_some_and(ends_alike)
}

/// A word's line, before and after it.
pub struct Spelling<'a> {
    before: &'a str,
    after: &'a str,
}

impl<'a> Spelling<'a> {
    pub fn at(text: &'a str, at: u32, word: &str) -> Self {
        let (start, end) =
            (text.floor_char_boundary(at as usize), text.ceil_char_boundary(at as usize + word.len()));
        let before = &text[text.ceil_char_boundary(start.saturating_sub(LOOK_AROUND))..start];
        let after = &text[end..text.floor_char_boundary(end + LOOK_AROUND)];
        Self {
            before: before.rsplit('\n').next().unwrap_or_default(),
            after: after.split('\n').next().unwrap_or_default(),
        }
    }

    /// The `cart` of `cart.total`, `cart::total`, `cart#total` or `shop.cart:total`. Empty for `.total`.
    pub fn qualifier(&self) -> Option<&'a str> {
        let owner = ["::", "->", ".", "#", ":"].iter().find_map(|it| self.before.strip_suffix(it))?;
        let owner = owner.trim_end_matches("()").trim_end_matches(".prototype");
        let name = &owner[owner.trim_end_matches(is_word_character).len()..];
        (!name.is_empty() || (self.before.ends_with('.') && !owner.ends_with('.'))).then_some(name)
    }

    /// A part of `a-longer-key`, which no name is.
    pub fn is_hyphenated(&self) -> bool {
        let (before, after) = self.path_around();
        before.contains('-') || after.starts_with('-')
    }

    pub fn is_quoted_alone(&self) -> bool {
        ['"', '\'', '`']
            .into_iter()
            .any(|quote| self.before.ends_with(quote) && self.after.starts_with(quote))
    }

    /// Alone in its string, in a dotted path, or in a template.
    pub fn may_be_looked_up(&self) -> bool {
        self.is_quoted_alone()
            || self.is_in_placeholder()
            || (self.qualifier().is_some() && self.after.starts_with(['"', '\'', '.']))
    }

    pub fn is_looked_up(&self) -> bool {
        let line = self.before.to_lowercase();
        LOOK_UP_STEMS.split(' ').any(|stem| line.contains(stem))
    }

    pub fn is_called(&self) -> bool {
        self.after.starts_with('(') && !self.after.starts_with("(s)")
    }

    /// Inside the braces of a template.
    pub fn is_in_placeholder(&self) -> bool {
        self.before.rfind('{') > self.before.rfind('}')
            && self.after.contains('}')
            && !self.before.ends_with(['"', '\''])
    }

    pub fn is_imported(&self) -> bool {
        words(self.before).any(|it| it == "import")
    }

    pub fn is_tag(&self) -> bool {
        self.before.ends_with('<') || self.before.ends_with("</")
    }

    /// In backticks, in a doctest, after a tag or a directive, or called.
    pub fn is_marked_as_code(&self) -> bool {
        let is_in_backticks =
            self.before.ends_with(['`', '~']) && self.after.starts_with(['`', '(', '.', '<', '[']);
        let is_in_doctest = self.before.contains(">>> ");
        let tag = self.before.trim_end().rsplit_once('@').map_or("", |it| it.1);
        let is_after_directive =
            self.before.trim_start().starts_with(".. ") && self.before.trim_end().ends_with("::");
        is_in_backticks
            || is_in_doctest
            || is_after_directive
            || is_among("link linkcode see", tag)
            || self.is_called()
            || (self.is_imported() && self.before.contains("from "))
    }

    /// All of the path or the dotted name that the word is a part of, before it and after it.
    pub fn path_around(&self) -> (&'a str, &'a str) {
        let is_in_path = |it: char| is_word_character(it) || "-./@".contains(it);
        let end = self.after.len() - self.after.trim_start_matches(is_in_path).len();
        (
            &self.before[self.before.trim_end_matches(is_in_path).len()..],
            self.after[..end].trim_end_matches('.'),
        )
    }

    /// Its path is all that its string holds.
    pub fn is_in_whole_string(&self) -> bool {
        let (before, after) = self.path_around();
        self.before[..self.before.len() - before.len()].ends_with(['"', '\'', '`'])
            && self.after[after.len()..].starts_with(['"', '\'', '`', ':'])
    }

    pub fn is_followed_by(&self, text: &str) -> bool {
        self.after.starts_with(text)
    }
}
