package org.countersign.core.team;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.countersign.core.Refusal;
import org.countersign.core.text.Place;
import org.countersign.core.text.Printable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/**
 * Builds the tree of one YAML document from the parser's events. The library's own composer sets no
 * limit on depth or on what aliases expand to.
 */
public final class YamlReader {
  private static final int MAX_DEPTH = 16;
  private static final int MAX_EXPANDED = 1024 * 1024;
  private static final String STRING_TAG = "tag:yaml.org,2002:str";
  private static final String QUOTE_IT =
      "Put a value in quotes if it starts with one of * & ! [ { % @ ` or holds \": \".";

  private record Anchored(Yaml node, int size) {}

  private final String fileName;
  private final Indentation indentation;
  private final Iterator<Event> events;
  private final Map<String, Anchored> anchors = new HashMap<>();
  private int expanded;

  private YamlReader(String text, String fileName) {
    this.fileName = fileName;
    this.indentation = new Indentation(text, fileName);
    // With one buffer for the whole text, no character is split between two reads.
    LoadSettings settings = LoadSettings.builder().setBufferSize(text.length() + 1).build();
    this.events = new Parse(settings).parseString(text).iterator();
  }

  /** The document, or nothing if the text holds only comments. */
  public static Optional<Yaml> read(String text, String fileName) {
    if (text.stripLeading().startsWith("```")) {
      throw Place.at(fileName, text, text.indexOf('`'))
          .refusal("bad-yaml", "this is a Markdown code fence.", "Remove the lines with ```.");
    }
    YamlReader reader = new YamlReader(text, fileName);
    try {
      return reader.document();
    } catch (MarkedYamlEngineException e) {
      throw reader.malformed(e);
    } catch (ReaderException e) {
      throw Place.at(fileName, text, Math.max(0, text.indexOf(e.getCodePoint())))
          .refusal(
              "bad-yaml",
              "YAML does not allow the character U+%04X.".formatted(e.getCodePoint()),
              "Remove it.");
    } catch (YamlEngineException | IllegalArgumentException e) {
      throw new Place(fileName, 0)
          .refusal("bad-yaml", "this is not valid YAML.", "Check its directives and escapes.");
    }
  }

  private Optional<Yaml> document() {
    Optional<Yaml> document = Optional.empty();
    while (events.hasNext()) {
      if (next() instanceof DocumentStartEvent start) {
        Yaml node = node(next(), 0);
        if (node instanceof Yaml.Scalar scalar && scalar.isNull()) {
          continue;
        }
        if (document.isPresent()) {
          throw place(start.getStartMark())
              .refusal(
                  "several-documents",
                  "a second YAML document starts here.",
                  "Keep one team in each file.");
        }
        document = Optional.of(node);
      }
    }
    return document;
  }

  private Event next() {
    Event event = events.next();
    indentation.checkUpTo(event);
    return event;
  }

  private Yaml node(Event event, int depth) {
    Place place = place(event.getStartMark());
    if (event instanceof AliasEvent alias) {
      return resolve(alias.getAlias().getValue(), place);
    }
    if (depth > MAX_DEPTH) {
      throw place.refusal(
          "nested-too-deeply",
          "values are nested more than %d deep.".formatted(MAX_DEPTH),
          "Check the brackets and the indentation.");
    }
    int before = expanded;
    Yaml node =
        event instanceof ScalarEvent scalar
            ? scalar(scalar, place)
            : collection((CollectionStartEvent) event, place, depth);
    ((NodeEvent) event)
        .getAnchor()
        .ifPresent(anchor -> anchors.put(anchor.getValue(), new Anchored(node, expanded - before)));
    return node;
  }

  private Yaml scalar(ScalarEvent event, Place place) {
    // "gate: ! grep x" has the tag "!". To drop it would turn the gate into its opposite.
    if (event.getTag().filter(tag -> !tag.equals(STRING_TAG)).isPresent()) {
      throw tagged(place);
    }
    if (!Printable.storable(event.getValue()).equals(event.getValue())) {
      throw place.refusal("bad-yaml", "this value holds a NUL or half a character.", "Remove it.");
    }
    grow(1 + event.getValue().length(), place);
    return new Yaml.Scalar(place, event.getValue(), event.isPlain() && event.getTag().isEmpty());
  }

  private Yaml collection(CollectionStartEvent start, Place place, int depth) {
    if (start.getTag().isPresent()) {
      throw tagged(place);
    }
    grow(1, place);
    List<Yaml> children = new ArrayList<>();
    for (Event event = next(); !(event instanceof CollectionEndEvent); event = next()) {
      children.add(node(event, depth + 1));
    }
    return start instanceof SequenceStartEvent
        ? new Yaml.Sequence(place, children)
        : mapping(place, children);
  }

  private static Yaml mapping(Place place, List<Yaml> keysAndValues) {
    Map<String, Yaml.Entry> entries = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.size(); i += 2) {
      if (!(keysAndValues.get(i) instanceof Yaml.Scalar key)) {
        throw keysAndValues.get(i).place().refusal("bad-yaml", "a key must be a word.", QUOTE_IT);
      }
      Yaml.Entry earlier = entries.put(key.text(), new Yaml.Entry(key, keysAndValues.get(i + 1)));
      if (earlier != null) {
        throw Keys.duplicate(earlier.key(), key);
      }
    }
    Yaml.Entry merge = entries.remove("<<");
    if (merge != null) {
      List<Yaml> sources =
          merge.value() instanceof Yaml.Sequence list ? list.items() : List.of(merge.value());
      for (Yaml source : sources) {
        if (!(source instanceof Yaml.Mapping merged)) {
          throw merge
              .key()
              .place()
              .refusal("bad-yaml", "<< merges only keys with values.", "Write <<: *ANCHOR.");
        }
        merged.entries().forEach(entry -> entries.putIfAbsent(entry.key().text(), entry));
      }
    }
    return new Yaml.Mapping(place, List.copyOf(entries.values()));
  }

  private Yaml resolve(String name, Place place) {
    Anchored anchored = anchors.get(name);
    if (anchored == null) {
      throw place.refusal(
          "bad-yaml",
          "YAML reads %s as an alias, and no anchor before it has that name."
              .formatted(Printable.quoted("*" + name)),
          QUOTE_IT);
    }
    grow(anchored.size(), place);
    return anchored.node();
  }

  private void grow(int size, Place place) {
    expanded += size;
    if (expanded > MAX_EXPANDED) {
      throw place.refusal(
          "aliases-too-large",
          "the aliases expand to more than 1 MiB.",
          "Use fewer aliases inside anchors.");
    }
  }

  // The library's message quotes the line, which may hold a credential; its problem does not.
  private Refusal malformed(MarkedYamlEngineException e) {
    Place place = place(e.getProblemMark());
    int from = place(e.getContextMark()).line();
    indentation.check(from);
    indentation.check(place.line());
    return place.refusal(
        "bad-yaml",
        "this is not valid YAML: %s%s."
            .formatted(
                Printable.line(Printable.clip(String.valueOf(e.getProblem()).strip(), 120)),
                from == 0 || from == place.line() ? "" : ", in what starts in line " + from),
        "Check the indentation, brackets and quotes. " + QUOTE_IT);
  }

  private static Refusal tagged(Place place) {
    return place.refusal("bad-yaml", "YAML reads a value that starts with ! as a tag.", QUOTE_IT);
  }

  private Place place(Optional<Mark> mark) {
    return new Place(fileName, mark.map(known -> known.getLine() + 1).orElse(0));
  }
}
