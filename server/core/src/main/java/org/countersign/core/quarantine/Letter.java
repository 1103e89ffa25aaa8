package org.countersign.core.quarantine;

import org.countersign.core.envelope.Kind;
import org.countersign.core.team.DataClass;
import org.jspecify.annotations.Nullable;

/**
 * What a person fills in to send an envelope.
 *
 * @param peer a reply needs none
 * @param replyTo the envelope that it answers, such as E-7
 * @param page a page of the team's, such as K-2, to send as knowledge in the place of a text
 * @param name of knowledge. What is sent under the same name later replaces it.
 * @param task the sender's name for the work that it is about
 * @param options of a question
 * @param falseAlarm an approver's reason to exempt what the scanner finds
 * @param base the commit on which a brief's work is to build; by default the branch's tip
 */
public record Letter(
    @Nullable String peer,
    @Nullable Kind kind,
    @Nullable String text,
    @Nullable String replyTo,
    @Nullable String page,
    @Nullable String name,
    @Nullable String task,
    @Nullable String options,
    @Nullable DataClass dataClass,
    @Nullable String falseAlarm,
    @Nullable String base) {
  public Letter(
      @Nullable String peer,
      @Nullable Kind kind,
      @Nullable String text,
      @Nullable String replyTo,
      @Nullable String page,
      @Nullable String name,
      @Nullable String task,
      @Nullable String options,
      @Nullable DataClass dataClass,
      @Nullable String falseAlarm) {
    this(peer, kind, text, replyTo, page, name, task, options, dataClass, falseAlarm, null);
  }
}
