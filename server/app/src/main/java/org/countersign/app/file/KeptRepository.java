package org.countersign.app.file;

import java.util.List;
import org.countersign.app.authority.Decisions;
import org.countersign.app.people.Caller;
import org.countersign.app.store.TeamId;
import org.countersign.app.store.Tx;
import org.countersign.app.team.Access;
import org.countersign.core.Refusal;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Subject;
import org.countersign.core.team.RepositorySpec;
import org.countersign.core.team.TeamSpec;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/** A repository that the server keeps, of a team that the caller may see. */
record KeptRepository(TeamId team, RepositorySpec repository) {
  /** Without a name, the only one. */
  static KeptRepository find(
      Tx tx, Decisions decisions, Caller caller, String teamName, @Nullable String name) {
    TeamId team = Access.team(tx, caller, teamName);
    TeamSpec policy = decisions.policy(tx, team);
    List<RepositorySpec> kept =
        policy.repositories().stream().filter(RepositorySpec::isKept).toList();
    RepositorySpec repository =
        name == null && kept.size() == 1 ? kept.getFirst() : policy.repository(name);
    if (!repository.isKept()) {
      throw Refusal.refused(
          "repository-not-kept",
          "The files of repository %s are on its remote, and not kept by this server."
              .formatted(repository.name()),
          "Use git, or add a repository that the server keeps.");
    }
    return new KeptRepository(team, repository);
  }

  Act change() {
    return new Act.Submit(Subject.ofRepository(repository.name()));
  }

  static Refusal noFile(String path) {
    return Refusal.notFound(
        "file-unknown",
        "There is no file %s.".formatted(Printable.quoted(path)),
        "Check its name and its folder.");
  }
}
