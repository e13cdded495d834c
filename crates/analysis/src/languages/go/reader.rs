use crate::outline::Builder;

pub struct Reader<'a> {
    pub b: &'a Builder<'a>,
    pub is_conditional: bool,
}
