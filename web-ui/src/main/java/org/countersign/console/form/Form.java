package org.countersign.console.form;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.NativeDetails;
import com.vaadin.flow.component.html.Span;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.countersign.app.team.Edit;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Texts;
import org.countersign.core.Named;
import org.countersign.core.team.Misfit;
import org.countersign.core.team.TeamDocument;
import tools.jackson.databind.JsonNode;

/** Fields for a part of a team file. The server judges them, and its refusal goes to the field. */
public abstract class Form extends Div {
  private static final long serialVersionUID = 1L;

  private final TeamDocument document;
  private final List<String> openedAt;
  private final List<Input> inputs = new ArrayList<>();

  /** {@code openedAt} is the path of the entry that the fields' keys start from. */
  protected Form(TeamDocument document, List<String> openedAt) {
    this.document = document;
    this.openedAt = openedAt;
    addClassNames("stack", "team-form");
  }

  /** Where the values go. That of a new entry follows its name. */
  protected List<String> base() {
    return openedAt;
  }

  public List<Edit> edits() {
    return inputs.stream()
        .filter(Input::isChanged)
        .<Edit>map(input -> new Edit.Put(pathOf(input), input.stored(), input.value()))
        .toList();
  }

  /** The values that were typed for secrets, by name. They never enter the team file. */
  public Map<String, String> secrets() {
    return Map.of();
  }

  /** Marks what can be seen to be wrong without asking the server. */
  public boolean isComplete() {
    inputs.forEach(Input::unmark);
    boolean complete = true;
    // The first is marked last, and so keeps the focus.
    for (Input input : inputs.reversed()) {
      if (input.isLacking()) {
        mark(input, List.of(), t("This field needs a value."));
        complete = false;
      } else if (input instanceof TextInput text && text.malformed().isPresent()) {
        mark(input, List.of(), text.malformed().orElseThrow());
        complete = false;
      } else if (input instanceof TableInput table && table.repeatedName().isPresent()) {
        String name = table.repeatedName().orElseThrow();
        mark(input, List.of(name), t("Two rows have the name “%s”. Keep one of them.", name));
        complete = false;
      }
    }
    return complete;
  }

  /** Shows the failure at its field. False if it belongs to none of this form. */
  public final boolean blame(RuntimeException failure) {
    if (failure instanceof Misfit misfit) {
      List<String> path = misfit.path();
      Optional<Input> found =
          inputAt(path)
              .or(() ->
                  path.size() <= base().size()
                      ? Optional.empty()
                      : shown().filter(input -> startsWith(pathOf(input), path)).findFirst());
      found.ifPresent(input ->
          mark(
              input,
              path.stream().skip(pathOf(input).size()).toList(),
              Advice.atField(misfit.refusal(), input.path().getLast(), input.label())));
      return found.isPresent();
    }
    return false;
  }

  /** The label of the field for this value, then the rest of the path. */
  public final Optional<String> labelOf(List<String> path) {
    return inputs.stream()
        .filter(input -> startsWith(path, pathOf(input)))
        .findFirst()
        .map(input ->
            Stream.concat(Stream.of(input.label()), path.stream().skip(pathOf(input).size()))
                .collect(Collectors.joining(" › ")));
  }

  public final void onChange(Runnable listener) {
    inputs.forEach(input -> input.onChange(listener));
  }

  /** For somebody who may read the team, and not change it. */
  public void lock() {
    inputs.forEach(Input::lock);
  }

  protected final TextInput line(String keys, String label, String help) {
    return bind(new TextInput(keys, label, help, TextInput.Shape.LINE));
  }

  protected final TextInput script(String keys, String label, String help) {
    return bind(new TextInput(keys, label, help, TextInput.Shape.SCRIPT));
  }

  protected final TextInput shell(String keys, String label, String help) {
    return bind(new TextInput(keys, label, help, TextInput.Shape.SHELL_COMMAND));
  }

  protected final TextInput list(String keys, String label, String help) {
    return bind(new TextInput(keys, label, help, TextInput.Shape.LIST));
  }

  protected final TextInput yaml(String keys, String label, String help) {
    return bind(new TextInput(keys, label, help, TextInput.Shape.YAML));
  }

  protected final BoundInput bound(String keys, String label, String help) {
    return bind(new BoundInput(keys, label, help));
  }

  protected final FlagInput flag(String keys, String label, String help, boolean byDefault) {
    return bind(new FlagInput(keys, label, help, byDefault));
  }

  protected final ChoiceInput choice(
      String keys, String label, String help, List<String> words, UnaryOperator<String> name) {
    return bind(new ChoiceInput(keys, label, help, words, name));
  }

  /** One of these constants, or else no value, which is called {@code unset}. */
  protected final ChoiceInput choice(
      String keys, String label, String help, String unset, Named... constants) {
    Map<String, String> names = new LinkedHashMap<>();
    names.put("", unset);
    Stream.of(constants).forEach(constant -> names.put(constant.word(), Texts.label(constant)));
    return choice(
        keys, label, help, List.copyOf(names.keySet()), word -> names.getOrDefault(word, word));
  }

  protected final TableInput table(
      String keys,
      String label,
      String help,
      String adding,
      TableInput.Shape shape,
      TableInput.Column... columns) {
    return bind(new TableInput(keys, label, help, adding, shape, List.of(columns)));
  }

  protected static Div pair(Component... fields) {
    return Boxes.div("pair", fields);
  }

  /** Fields that most teams leave alone. It starts open if one of them has a value. */
  protected final NativeDetails fold(String title, Component... fields) {
    NativeDetails fold = new NativeDetails(new Span(title), Boxes.div("stack padded", fields));
    fold.addClassName("fold");
    // So that the server knows when it has to open it again.
    fold.addToggleListener(toggle -> {});
    fold.setOpen(
        inputs.stream()
            .anyMatch(input ->
                !input.stored().isMissingNode()
                    && fold.equals(input.findAncestor(NativeDetails.class))));
    return fold;
  }

  protected final JsonNode stored(String key) {
    return openedAt.contains("")
        ? TeamDocument.ABSENT
        : document.get(below(openedAt, List.of(key)));
  }

  private <T extends Input> T bind(T input) {
    input.open(
        openedAt.contains("") ? TeamDocument.ABSENT : document.get(below(openedAt, input.path())));
    inputs.add(input);
    return input;
  }

  private static void mark(Input input, List<String> below, String message) {
    NativeDetails fold = input.findAncestor(NativeDetails.class);
    if (fold != null) {
      fold.setOpen(true);
    }
    input.mark(below, message);
    input.focus();
  }

  private Stream<Input> shown() {
    return inputs.stream().filter(Input::isVisible);
  }

  private Optional<Input> inputAt(List<String> path) {
    return shown().filter(input -> startsWith(path, pathOf(input))).findFirst();
  }

  private List<String> pathOf(Input input) {
    return below(base(), input.path());
  }

  protected static List<String> below(List<String> path, List<String> keys) {
    return Stream.concat(path.stream(), keys.stream()).toList();
  }

  private static boolean startsWith(List<String> path, List<String> start) {
    return path.size() >= start.size()
        && IntStream.range(0, start.size())
            .allMatch(at -> path.get(at).equalsIgnoreCase(start.get(at)));
  }
}
