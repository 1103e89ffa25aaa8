// Keeps the end of a chat in sight as it grows, unless the person has scrolled away to read.
window.followChat = (talk) => {
  const NEAR_PX = 80;
  const root = document.documentElement;
  let height = 0;
  // Where it was left for the newest answer, which the cards below must not push out of sight.
  let heldAt;

  talk.showAnswer = () => {
    const turn = [...talk.querySelectorAll('.turn')].at(-1).getBoundingClientRect();
    const room = innerHeight - talk.querySelector('.composer').offsetHeight;
    scrollBy(0, Math.max(turn.top - NEAR_PX, turn.bottom - room));
    heldAt = scrollY;
  };

  const growth = new ResizeObserver(() => {
    if (!talk.isConnected) return growth.disconnect();
    if (Math.abs(scrollY - heldAt) < NEAR_PX) {
      talk.showAnswer();
    } else {
      heldAt = undefined;
      if (height - scrollY - innerHeight < NEAR_PX) scrollTo(0, root.scrollHeight);
    }
    height = root.scrollHeight;
  });
  growth.observe(talk);
};
