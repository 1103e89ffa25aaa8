package org.countersign.app.git;

/** Why a local remote's branch must stay where it is, and the next step. */
final class Obstacle extends Exception {
  private static final long serialVersionUID = 1L;

  Obstacle(String message) {
    super(message);
  }
}
