// Vaadin's router stops following links for good if one is clicked while it waits for a page
// (vaadin/flow#20404). So such a click is held back until that page has come.
(() => {
  const PATIENCE_MS = 5000;
  let wanted;
  let giveUp;

  const isRouted = (link, click) =>
    link instanceof HTMLAnchorElement &&
    link.origin === location.origin &&
    !(link.hash && link.pathname === location.pathname) &&
    !link.matches('[target], [download], [router-ignore]') &&
    !(click.shiftKey || click.ctrlKey || click.altKey || click.metaKey);

  function hold(click) {
    const link = click.target.closest?.('a[href]');
    if (!window.Vaadin.Flow.navigation || !isRouted(link, click)) return;
    click.preventDefault();
    wanted = link.href;
    giveUp ??= setTimeout(release, PATIENCE_MS);
  }

  function forget() {
    clearTimeout(giveUp);
    wanted = giveUp = undefined;
    delete window.Vaadin.Flow.navigation;
  }

  // Through the router, so that a page with unsaved work can still ask.
  function release() {
    if (!wanted) return;
    // The link that was clicked may have gone with its page.
    const link = Object.assign(document.createElement('a'), { href: wanted, hidden: true });
    forget();
    document.body.append(link);
    link.click();
    link.remove();
  }

  addEventListener('click', hold, { capture: true });
  // The router takes its flag down just after this event, and never if the person chooses to stay.
  addEventListener('vaadin-navigated', () => setTimeout(release));
  addEventListener('leave-questioned', forget);
})();
