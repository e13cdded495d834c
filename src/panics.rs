//! A panic is our bug. It must not reach stderr, which is pi's screen, and must not pass unnoticed.

use std::panic;
use std::sync::Arc;

use session::Engine;

pub fn silence() {
    panic::set_hook(Box::new(|_| ()));
}

/// Tells the user once for each place. The panic's message is left out, since it may quote source.
pub fn report_to(engine: Arc<Engine>) {
    panic::set_hook(Box::new(move |panic| {
        let place = panic.location().map_or("an unknown place".into(), ToString::to_string);
        log::error!("panic at {place}");
        engine.notices.warn_once(format!(
            "pi-codegraph-native {} has hit a bug of its own, at {place}. It carries on. Please report this.",
            env!("CARGO_PKG_VERSION")
        ));
    }));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_panic_in_the_background_gives_one_notice_however_often_it_recurs() {
        let engine = Engine::new(&tokio::runtime::Handle::current());
        let ordinary = panic::take_hook();
        report_to(engine.clone());
        for round in 0..3 {
            let _ = tokio::spawn(async move { panic!("secret {round}") }).await;
        }
        panic::set_hook(ordinary);
        let notices = engine.notices.take();
        assert_eq!(notices.len(), 1);
        assert!(notices[0].text.contains("a bug of its own") && !notices[0].text.contains("secret"));
    }
}
