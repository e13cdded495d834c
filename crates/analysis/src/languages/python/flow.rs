//! Finds the variables that are read where no path can have bound them yet.

use ruff_python_ast::visitor::{Visitor, walk_except_handler, walk_expr, walk_pattern, walk_stmt};
use ruff_python_ast::{self as ast, ExceptHandler, Expr as Node, Pattern, Stmt};
use rustc_hash::FxHashSet;

use super::library::is_global;
use super::syntax::span;
use crate::span::Span;

/// Each branch copies what is bound, so a scope with more variables is passed over.
const MAX_VARIABLES: usize = 2000;

type Names<'a> = FxHashSet<&'a str>;

pub fn unbound_reads(module: &[Stmt]) -> Vec<Span> {
    let mut scopes = Scopes::default();
    scopes.visit_body(module);
    let mut own = bound_in(module);
    // A function may bind a global before the module's own line does, and a builtin is there from the start.
    own.retain(|name| !scopes.shared.contains(name) && !is_global(name));
    let mut found = if own.contains("*") { Vec::new() } else { reads_in(module, own) };
    for function in scopes.functions {
        let mut own = bound_in(&function.body);
        own.retain(|name| !scopes.shared.contains(name) && !function.parameters.includes(name));
        found.extend(reads_in(&function.body, own));
    }
    found
}

#[derive(Default)]
struct Scopes<'a> {
    functions: Vec<&'a ast::StmtFunctionDef>,
    /// What any function calls `global` or `nonlocal`.
    shared: Names<'a>,
}

impl<'a> Visitor<'a> for Scopes<'a> {
    fn visit_stmt(&mut self, node: &'a Stmt) {
        match node {
            Stmt::FunctionDef(it) => self.functions.push(it),
            Stmt::Global(ast::StmtGlobal { names, .. }) | Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                self.shared.extend(names.iter().map(|it| it.as_str()));
            }
            _ => {}
        }
        walk_stmt(self, node);
    }

    fn visit_expr(&mut self, _: &Node) {}
}

/// The names that some code binds and reads in its own scope.
#[derive(Default)]
struct Accesses<'a> {
    bound: Names<'a>,
    /// Those that `:=` binds, which the same statement may read.
    bound_at_once: Names<'a>,
    read: Vec<&'a ast::ExprName>,
    /// Inside a comprehension, whose own variables hide the scope's.
    is_nested: bool,
    /// Some of it may be passed over.
    has_choice: bool,
}

impl<'a> Visitor<'a> for Accesses<'a> {
    fn visit_stmt(&mut self, node: &'a Stmt) {
        match node {
            Stmt::FunctionDef(ast::StmtFunctionDef { name, decorator_list, .. })
            | Stmt::ClassDef(ast::StmtClassDef { name, decorator_list, .. }) => {
                self.bound.insert(name);
                decorator_list.iter().for_each(|it| self.visit_decorator(it));
                let bases =
                    node.as_class_def_stmt().filter(|it| it.type_params.is_none()).map(|it| it.bases());
                bases.into_iter().flatten().for_each(|it| self.visit_expr(it));
            }
            Stmt::TypeAlias(it) => self.visit_expr(&it.name),
            Stmt::AugAssign(it) => {
                self.read.extend(it.target.as_name_expr());
                walk_stmt(self, node);
            }
            _ => walk_stmt(self, node),
        }
    }

    fn visit_expr(&mut self, node: &'a Node) {
        self.has_choice |= node.is_if_expr() || node.is_bool_op_expr();
        match node {
            Node::Named(it) => {
                self.bound_at_once.extend(it.target.as_name_expr().map(|it| it.id.as_str()));
                self.visit_expr(&it.value);
            }
            Node::Name(_) if self.is_nested => {}
            Node::Name(it) if it.ctx.is_store() => _ = self.bound.insert(&it.id),
            Node::Name(it) => self.read.push(it),
            Node::Lambda(_) => {}
            Node::ListComp(ast::ExprListComp { generators, .. })
            | Node::SetComp(ast::ExprSetComp { generators, .. })
            | Node::DictComp(ast::ExprDictComp { generators, .. })
            | Node::Generator(ast::ExprGenerator { generators, .. })
                if !self.is_nested =>
            {
                generators.iter().take(1).for_each(|it| self.visit_expr(&it.iter));
                self.is_nested = true;
                walk_expr(self, node);
                self.is_nested = false;
            }
            _ => walk_expr(self, node),
        }
    }

    fn visit_annotation(&mut self, _: &Node) {}

    fn visit_alias(&mut self, it: &'a ast::Alias) {
        self.bound.extend(it.asname.as_ref().unwrap_or(&it.name).split('.').next());
    }

    fn visit_except_handler(&mut self, node: &'a ExceptHandler) {
        let ExceptHandler::ExceptHandler(handler) = node;
        self.bound.extend(handler.name.as_deref());
        walk_except_handler(self, node);
    }

    fn visit_pattern(&mut self, node: &'a Pattern) {
        self.bound.extend(match node {
            Pattern::MatchAs(it) => it.name.as_deref(),
            Pattern::MatchStar(it) => it.name.as_deref(),
            Pattern::MatchMapping(it) => it.rest.as_deref(),
            _ => None,
        });
        walk_pattern(self, node);
    }
}

fn bound_in(body: &[Stmt]) -> Names<'_> {
    let mut accesses = Accesses::default();
    accesses.visit_body(body);
    &accesses.bound | &accesses.bound_at_once
}

fn reads_in<'a>(body: &'a [Stmt], own: Names<'a>) -> Vec<Span> {
    let mut flow = Flow { unbound: own, found: Vec::new() };
    if flow.unbound.len() <= MAX_VARIABLES {
        flow.block(body);
    }
    flow.found
}

struct Flow<'a> {
    /// The scope's variables that no path to here has bound.
    unbound: Names<'a>,
    found: Vec<Span>,
}

impl<'a> Flow<'a> {
    /// Whether any path reaches its end.
    fn block(&mut self, body: &'a [Stmt]) -> bool {
        body.iter().all(|statement| self.statement(statement))
    }

    fn run(&mut self, visit: impl FnOnce(&mut Accesses<'a>)) {
        let mut accesses = Accesses::default();
        visit(&mut accesses);
        self.bind(accesses.bound_at_once);
        self.found.extend(
            accesses.read.iter().filter(|it| self.unbound.contains(it.id.as_str())).map(|&it| span(it)),
        );
        self.bind(accesses.bound);
    }

    fn bind(&mut self, names: Names) {
        names.into_iter().for_each(|name| _ = self.unbound.remove(name));
    }

    fn statement(&mut self, node: &'a Stmt) -> bool {
        match node {
            Stmt::If(it) => {
                let later = it.elif_else_clauses.iter().map(|it| (it.test.as_ref(), &it.body[..]));
                return self.branches([(Some(&*it.test), &it.body[..])].into_iter().chain(later));
            }
            Stmt::For(it) => {
                self.run(|all| all.visit_expr(&it.iter));
                self.run(|all| all.visit_expr(&it.target));
                self.repeated(&it.body, &it.orelse);
            }
            Stmt::While(it) => {
                self.bind(bound_in(&it.body));
                self.run(|all| all.visit_expr(&it.test));
                self.repeated(&it.body, &it.orelse);
            }
            Stmt::With(it) => {
                it.items.iter().for_each(|item| self.run(|all| all.visit_with_item(item)));
                self.left_anywhere(&it.body);
            }
            Stmt::Try(it) => {
                self.left_anywhere(&it.body);
                for ExceptHandler::ExceptHandler(handler) in &it.handlers {
                    self.bind(handler.name.as_deref().into_iter().collect());
                    self.left_anywhere(&handler.body);
                }
                self.left_anywhere(&it.orelse);
                self.left_anywhere(&it.finalbody);
            }
            Stmt::Match(it) => {
                self.run(|all| all.visit_expr(&it.subject));
                for case in &it.cases {
                    self.run(|all| all.visit_pattern(&case.pattern));
                    case.guard.iter().for_each(|guard| self.run(|all| all.visit_expr(guard)));
                    self.left_anywhere(&case.body);
                }
            }
            // Each target is bound before the next is read, as in `a = a.b = c`.
            Stmt::Assign(it) => {
                self.run(|all| all.visit_expr(&it.value));
                it.targets.iter().for_each(|target| self.run(|all| all.visit_expr(target)));
            }
            _ => self.run(|all| all.visit_stmt(node)),
        }
        !matches!(node, Stmt::Return(_) | Stmt::Raise(_) | Stmt::Break(_) | Stmt::Continue(_))
    }

    /// The code after it may be reached from any of its statements.
    fn left_anywhere(&mut self, body: &'a [Stmt]) {
        self.block(body);
        self.bind(bound_in(body));
    }

    /// An earlier round may have bound anything in it, but the first round runs its opening statements.
    fn repeated(&mut self, body: &'a [Stmt], otherwise: &'a [Stmt]) {
        let always_runs = |node: &&Stmt| {
            let mut accesses = Accesses::default();
            matches!(node, Stmt::Assign(_) | Stmt::AugAssign(_) | Stmt::AnnAssign(_) | Stmt::Expr(_)) && {
                accesses.visit_stmt(node);
                !accesses.has_choice
            }
        };
        let (opening, rest) = body.split_at(body.iter().take_while(always_runs).count());
        self.block(opening);
        self.bind(bound_in(rest));
        self.block(rest);
        self.left_anywhere(otherwise);
    }

    fn branches(&mut self, all: impl Iterator<Item = (Option<&'a Node>, &'a [Stmt])>) -> bool {
        let (mut ends, mut may_take_none) = (Vec::new(), true);
        for (test, body) in all {
            test.into_iter().for_each(|test| self.run(|all| all.visit_expr(test)));
            may_take_none = test.is_some();
            let before = self.unbound.clone();
            let goes_on = self.block(body);
            let after = std::mem::replace(&mut self.unbound, before);
            ends.extend(goes_on.then_some(after));
        }
        self.unbound.retain(|name| ends.iter().all(|end| end.contains(name)));
        may_take_none || !ends.is_empty()
    }
}
