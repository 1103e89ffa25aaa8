package org.countersign.cli.task;

import picocli.CommandLine.Command;

/** {@code task}. */
@Command(
    name = "task",
    description = "Submit, follow and decide tasks.",
    subcommands = {
      SubmitCommand.class,
      ListCommand.class,
      ShowCommand.class,
      WaitCommand.class,
      LogsCommand.class,
      PromptCommand.class,
      DiffCommand.class,
      AttachmentsCommand.class,
      CheckoutCommand.class,
      AnswerCommand.class,
      ChangesCommand.class,
      FalseAlarmCommand.class,
      SendBackCommand.class,
      StatementCommand.class,
      ApproveCommand.class,
      CancelCommand.class,
      RetryCommand.class,
      EvidenceCommand.class
    })
public final class TaskCommand {}
