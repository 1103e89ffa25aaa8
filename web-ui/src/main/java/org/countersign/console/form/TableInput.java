package org.countersign.console.form;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.button.Button;
import com.vaadin.flow.component.button.ButtonVariant;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.textfield.Autocomplete;
import com.vaadin.flow.component.textfield.TextField;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Texts;
import org.countersign.core.Json;
import org.countersign.core.team.TeamDocument;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A value with rows, such as prices. The first column names a row. */
public final class TableInput extends Input {
  private static final long serialVersionUID = 1L;

  /** How the rows stand in the team file. */
  public enum Shape {
    /** {@code name: value} */
    PAIRS,
    /** {@code name: {key: value}} */
    MAPPINGS,
    /** {@code [{name: name, key: value}]} */
    LIST
  }

  /** A column, with the key of its values. Those of a {@code list} are typed with commas. */
  public record Column(String key, String label, boolean list) {
    public Column(String key, String label) {
      this(key, label, false);
    }
  }

  private record Row(List<TextField> cells, Button remove) {
    String name() {
      return cells.getFirst().getValue().strip();
    }
  }

  private final Shape shape;
  private final List<Column> columns;
  private final List<Row> rows = new ArrayList<>();
  private final Div body = Boxes.div("stack tight");
  private final Fault fault = new Fault();
  private final Button more;

  TableInput(
      String keys, String label, String help, String adding, Shape shape, List<Column> columns) {
    super(keys, label);
    this.shape = shape;
    this.columns = columns;
    more = new Button(adding, click -> addRow(List.of()).cells().getFirst().focus());
    more.addThemeVariants(ButtonVariant.LUMO_SMALL);
    addClassNames("stack", "tight", "table-input");
    getElement().setAttribute("role", "group").setAttribute("aria-label", label);
    add(new Div(Texts.span("strong", label), Texts.hint(help)), body, fault, Boxes.row(more));
  }

  @Override
  void show(JsonNode value) {
    rows.clear();
    body.removeAll();
    if (shape == Shape.LIST) {
      value.forEach(item -> addRow(cells(item, columns).toList()));
      return;
    }
    value.forEachEntry((name, item) ->
        addRow(
            Stream.concat(
                    Stream.of(name),
                    shape == Shape.PAIRS
                        ? Stream.of(item.asString(""))
                        : cells(item, columns.subList(1, columns.size())))
                .toList()));
  }

  private static Stream<String> cells(JsonNode item, List<Column> wanted) {
    return wanted.stream()
        .map(column -> {
          JsonNode value = TeamDocument.child(item, column.key());
          return column.list() ? asLines(value).replace("\n", ", ") : value.asString("");
        });
  }

  private Row addRow(List<String> values) {
    Div line = Boxes.div("table-row");
    Row row = new Row(new ArrayList<>(), new Button(t("Remove")));
    for (int at = 0; at < columns.size(); at++) {
      TextField cell = new TextField(columns.get(at).label());
      cell.setManualValidation(true);
      cell.setAutocomplete(Autocomplete.OFF);
      cell.setValue(values.isEmpty() ? "" : values.get(at));
      cell.addValueChangeListener(change -> changed());
      row.cells().add(cell);
      line.add(cell);
    }
    row.remove().addThemeVariants(ButtonVariant.LUMO_TERTIARY, ButtonVariant.LUMO_SMALL);
    row.remove()
        .addClickListener(click -> {
          rows.remove(row);
          body.remove(line);
          more.focus();
          changed();
        });
    line.add(row.remove());
    rows.add(row);
    body.add(line);
    return row;
  }

  private List<Row> filled() {
    return rows.stream()
        .filter(row -> row.cells().stream().anyMatch(cell -> !cell.getValue().isBlank()))
        .toList();
  }

  /** A mapping would keep only the last of two rows with one name. */
  Optional<String> repeatedName() {
    Set<String> names = new HashSet<>();
    return filled().stream().map(Row::name).filter(name -> !names.add(name)).findFirst();
  }

  @Override
  JsonNode typed() {
    ObjectNode mapping = Json.MAPPER.createObjectNode();
    for (Row row : filled()) {
      ObjectNode item = Json.MAPPER.createObjectNode();
      for (int at = shape == Shape.LIST ? 0 : 1; at < columns.size(); at++) {
        String cell = row.cells().get(at).getValue().strip();
        if (!cell.isEmpty()) {
          item.set(
              columns.get(at).key(),
              columns.get(at).list() ? linesOf(cell.replace(',', '\n')) : TeamDocument.text(cell));
        }
      }
      mapping.set(
          row.name(),
          shape == Shape.PAIRS ? TeamDocument.text(row.cells().getLast().getValue()) : item);
    }
    if (mapping.isEmpty()) {
      return TeamDocument.ABSENT;
    }
    return shape == Shape.LIST ? mapping.arrayNode().addAll(mapping.values()) : mapping;
  }

  @Override
  void mark(List<String> below, String message) {
    fault.show(message);
    for (Row row : filled()) {
      if (!below.isEmpty() && row.name().equalsIgnoreCase(below.getFirst())) {
        int column = columns.stream().map(Column::key).toList().indexOf(below.getLast());
        row.cells().get(Math.max(column, 0)).setInvalid(true);
      }
    }
  }

  @Override
  void unmark() {
    fault.setVisible(false);
    rows.forEach(row -> row.cells().forEach(cell -> cell.setInvalid(false)));
  }

  @Override
  void focus() {
    List<TextField> cells = rows.stream().flatMap(row -> row.cells().stream()).toList();
    cells.stream()
        .filter(TextField::isInvalid)
        .findFirst()
        .or(() -> cells.stream().findFirst())
        .ifPresentOrElse(TextField::focus, more::focus);
  }

  @Override
  void lock() {
    more.setVisible(false);
    for (Row row : rows) {
      row.remove().setVisible(false);
      row.cells().forEach(cell -> cell.setReadOnly(true));
    }
  }
}
