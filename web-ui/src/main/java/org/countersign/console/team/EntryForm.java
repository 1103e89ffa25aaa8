package org.countersign.console.team;

import com.vaadin.flow.component.Component;
import java.util.ArrayList;
import java.util.List;
import org.countersign.app.team.Edit;
import org.countersign.console.form.Form;
import org.countersign.console.form.TextInput;
import org.countersign.core.team.TeamDocument;

/** The form of one repository, provider or bot. */
public abstract class EntryForm extends Form {
  private static final long serialVersionUID = 1L;

  private final String list;
  private final String existing;
  protected final TextInput nameField;

  /** {@code existing} is empty for a new entry. Halts and briefs name one, so it is not renamed. */
  EntryForm(TeamDocument document, String list, String existing, String label, String help) {
    super(document, List.of(list, existing));
    this.list = list;
    this.existing = existing;
    nameField = line(TeamDocument.NAME, label, help).required();
  }

  public final String name() {
    return isNew() ? nameField.text() : existing;
  }

  final boolean isNew() {
    return existing.isEmpty();
  }

  /** The name's field, if it can still be chosen, beside another. */
  final Component named(Component other) {
    return isNew() ? pair(nameField, other) : pair(other);
  }

  @Override
  protected final List<String> base() {
    return List.of(list, name());
  }

  @Override
  public List<Edit> edits() {
    List<Edit> edits = new ArrayList<>();
    if (isNew()) {
      edits.add(new Edit.Add(list, name()));
    }
    edits.addAll(super.edits());
    return edits;
  }
}
