use crate::outline::Builder;

pub struct Reader<'a> {
    pub b: &'a Builder<'a>,
    pub is_conditional: bool,
    /// It is a part of its folder's package.
    pub is_built: bool,
}
