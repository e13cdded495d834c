//! One walk over every node of a tree, for those who need no node's particular shape.

use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, Program};
use oxc_ast_visit::{Visit, walk};

use super::syntax::MAX_DEPTH;

#[derive(Clone, Copy)]
pub enum Step<'t> {
    Enter(AstKind<'t>),
    Leave(AstKind<'t>),
}

/// `None` if a part was too deep to be walked.
pub fn walk<'t>(program: &Program<'t>, take: &mut dyn FnMut(Step<'t>)) -> Option<()> {
    let mut walker = Walker { take, depth: 0, is_whole: true };
    walker.visit_program(program);
    walker.is_whole.then_some(())
}

struct Walker<'f, 't> {
    take: &'f mut dyn FnMut(Step<'t>),
    depth: usize,
    is_whole: bool,
}

impl<'t> Visit<'t> for Walker<'_, 't> {
    fn enter_node(&mut self, node: AstKind<'t>) {
        (self.take)(Step::Enter(node));
    }

    fn leave_node(&mut self, node: AstKind<'t>) {
        (self.take)(Step::Leave(node));
    }

    fn visit_expression(&mut self, node: &Expression<'t>) {
        self.is_whole &= self.depth < MAX_DEPTH;
        if self.is_whole {
            self.depth += 1;
            walk::walk_expression(self, node);
            self.depth -= 1;
        }
    }
}
