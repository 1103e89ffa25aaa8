package org.countersign.core.team;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.countersign.core.Refusal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForgeIssueKeysTest {
  private static TeamSpec with(String keys) {
    return Samples.parse(
        """
        name: payments
        repositories:
          - {name: app, url: "https://git.example.org/payments/app.git", credential_secret: GIT, gate: "true", forge: {%s}}
        bots:
          - {name: coder, role: worker, harness: command, command: [work]}
          - {name: checker, role: review, harness: command, command: [review]}
        """
            .formatted(keys));
  }

  @Test
  void anAppsKeyIsGitsCredentialAndALabelIsPolled() {
    RepositorySpec repository =
        with("kind: github, app_id: 42, webhook_secret: HOOK, issue_label: for bots")
            .repository("app");

    assertThat(repository.app().map(ForgeSpec::appId)).contains("42");
    assertThat(repository.secrets()).contains("GIT", "HOOK");
    assertThat(repository.forge().issuePoll()).isEqualTo(Duration.ofMinutes(5));
    assertThat(with("kind: github, app_id: 42, token_secret: KEY").repository("app").app())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          kind: gitlab, app_id: 42                         | only for GitHub
          kind: github, app_id: "4 2"                      | not an App
          kind: gitlab, merge_method: rebase               | nobody approved
          kind: gitea, webhook_secret: GIT                 | opens the repository
          kind: gitea, issue_paths: [src/**]               | needs issue_label
          kind: gitlab, issue_label: Any                   | not one label
          kind: github, issue_label: "a,b"                 | not one label
          kind: github, issue_label: a, issue_poll: 59s    | less than a minute
          """)
  void whatWouldNotWorkIsRefused(String keys, String reason) {
    assertThatThrownBy(() -> with(keys)).isInstanceOf(Refusal.class).hasMessageContaining(reason);
  }
}
