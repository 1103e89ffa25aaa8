package org.countersign.console.team;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.textfield.TextArea;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.countersign.app.keys.KeyPurpose;
import org.countersign.app.people.Caller;
import org.countersign.app.team.Connections;
import org.countersign.app.team.Edit;
import org.countersign.app.team.SecretChanges;
import org.countersign.app.team.TeamForms;
import org.countersign.app.team.TeamView;
import org.countersign.console.form.Advice;
import org.countersign.console.form.Input;
import org.countersign.console.form.TextInput;
import org.countersign.console.signin.SignedIn;
import org.countersign.core.Refusal;
import org.countersign.core.team.ConnectionReport;
import org.countersign.core.team.TeamDocument;
import org.countersign.core.team.TeamSpec;
import org.jspecify.annotations.Nullable;

/**
 * The form of what the server connects to with a secret: a repository, a provider or a connector.
 */
public abstract class ConnectedForm extends EntryForm {
  private static final long serialVersionUID = 1L;

  /** The secret of such an entry. {@code key} holds its name, and {@code suffix} ends a new one. */
  record Credential(String key, String suffix, KeyPurpose purpose, String label, String help) {}

  private final Credential credential;
  private final List<TeamView.Secret> known;
  protected final TextInput secretName;
  protected final TextArea secret;
  protected final ConnectionTest connection = new ConnectionTest();

  ConnectedForm(
      TeamDocument document,
      String list,
      String existing,
      String label,
      String help,
      Credential credential,
      List<TeamView.Secret> known) {
    super(document, list, existing, label, help);
    this.credential = credential;
    this.known = known;
    secretName =
        line(
            credential.key(),
            t("Name of the secret"),
            t("Left empty, one is chosen. Name a secret of the team to share it."));
    boolean isSet = known.contains(new TeamView.Secret(secretName.text(), true));
    secret = SecretRow.field();
    secret.setLabel(credential.label());
    secret.setHelperText(
        isSet ? t("A value is stored. Leave this empty to keep it.") : credential.help());
    secret.setManualValidation(true);
    secret.addValueChangeListener(change -> {
      secret.setInvalid(false);
      connection.forget();
    });
  }

  abstract Input address();

  /** The file without what has no bearing on this entry's connection. */
  abstract TeamDocument forTest(TeamDocument edited);

  abstract Connections.Choice choice(@Nullable String typed);

  void onConnected(ConnectionReport report) {}

  /**
   * Makes the button work.
   *
   * @param file gives the team file to which this form's edits are made
   * @param attempt does work, and shows its failure
   */
  public final void testWith(
      Connections connections, Supplier<TeamDocument> file, Consumer<Runnable> attempt) {
    Caller caller = SignedIn.caller();
    connection.onPress(() ->
        attempt.accept(() -> {
          TeamSpec policy = forTest(TeamForms.edited(file.get(), edits())).policy();
          Connections.Choice choice = choice(isTyped() ? secret.getValue() : null);
          connection.start(
              () -> connections.test(caller, policy, choice).getFirst(), this::onConnected);
        }));
  }

  @Override
  public final List<Edit> edits() {
    List<Edit> edits = new ArrayList<>(super.edits());
    if (needsNewName()) {
      edits.add(
          new Edit.Put(
              below(base(), List.of(credential.key())),
              stored(credential.key()),
              TeamDocument.text(newName())));
    }
    return edits;
  }

  @Override
  public final Map<String, String> secrets() {
    return isTyped()
        ? Map.of(needsNewName() ? newName() : secretName.text(), secret.getValue())
        : Map.of();
  }

  @Override
  public final boolean isComplete() {
    try {
      secrets().values().forEach(value -> SecretChanges.checked(value, credential.purpose()));
    } catch (Refusal refusal) {
      secret.setErrorMessage(Advice.of(refusal));
      secret.setInvalid(true);
      secret.focus();
    }
    return super.isComplete() && !secret.isInvalid();
  }

  @Override
  public final void lock() {
    super.lock();
    secret.setVisible(false);
    connection.setVisible(false);
  }

  private boolean isTyped() {
    return secret.isVisible() && !secret.getValue().isBlank();
  }

  /**
   * The file and the value are approved one by one. Under the old name, the value for a new address
   * could go to the old one meanwhile.
   */
  private boolean needsNewName() {
    return isTyped()
        && (secretName.text().isEmpty()
            || (!isNew() && address().isChanged() && !secretName.isChanged()));
  }

  private String newName() {
    String stem =
        name()
                .toUpperCase(Locale.ROOT)
                .replaceAll("[^A-Z0-9]", "_")
                .replaceFirst("^(?=\\d)", "_")
                .replaceFirst("(?<=^.{40}).*", "")
            + credential.suffix();
    return IntStream.iterate(1, number -> number + 1)
        .mapToObj(number -> number == 1 ? stem : stem + "_" + number)
        .filter(name -> known.stream().noneMatch(other -> other.name().equals(name)))
        .findFirst()
        .orElseThrow();
  }
}
