package org.countersign.gateway;

/** A request goes no further, and gets this answer. */
final class Declined extends Exception {
  private static final long serialVersionUID = 1L;

  private final transient Answer answer;

  Declined(Answer answer) {
    super(answer.body(), null, false, false);
    this.answer = answer;
  }

  Declined(int status, String message) {
    this(Answer.text(status, message));
  }

  Answer answer() {
    return answer;
  }
}
