package org.countersign.app.file;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.LinkReferenceDefinition;
import org.commonmark.node.ListItem;
import org.commonmark.node.Node;
import org.commonmark.node.OrderedList;
import org.commonmark.node.Paragraph;
import org.commonmark.node.Text;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.countersign.core.text.Printable;
import org.jspecify.annotations.Nullable;

/**
 * Markdown as HTML that loads nothing and leads nowhere. What Markdown would hide is written out,
 * since a person approves what they see: the file's own HTML, addresses, titles and definitions.
 */
public final class Markdown {
  private static final int DEEPEST = 50;

  /** A page has its own headings above these. */
  private static final int HEADINGS_ABOVE = 2;

  private static final Pattern NUMBER = Pattern.compile("\\d{1,9}");
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]++");

  /** Character references, and the numbers of a list's items. */
  private static final Pattern NO_WORDS =
      Pattern.compile("(?m)&#?\\w{1,32};|^[ \\t>*+-]*+\\d{1,9}[.)]");

  private static final List<Extension> TABLES = List.of(TablesExtension.create());
  private static final Parser PARSER =
      Parser.builder()
          .extensions(TABLES)
          .includeSourceSpans(IncludeSourceSpans.BLOCKS)
          .maxOpenBlockParsers(DEEPEST)
          .build();

  private record Level(Node node, int depth) {}

  private Markdown() {}

  /** Empty if it is nested too deeply, or a word of it would not show. Show it as text then. */
  public static Optional<String> html(String text) {
    Node document;
    try {
      document = PARSER.parse(text);
    } catch (StackOverflowError nested) {
      // The parser joins the text of nested emphasis by recursion.
      return Optional.empty();
    }
    List<Node> nodes = new ArrayList<>();
    Deque<Level> open = new ArrayDeque<>(List.of(new Level(document, 0)));
    while (!open.isEmpty()) {
      Level level = open.pop();
      if (level.depth() > DEEPEST) {
        return Optional.empty();
      }
      nodes.add(level.node());
      for (Node child = level.node().getFirstChild(); child != null; child = child.getNext()) {
        open.push(new Level(child, level.depth() + 1));
      }
    }
    nodes.forEach(Markdown::writeOut);
    String html =
        HtmlRenderer.builder()
            .extensions(TABLES)
            .escapeHtml(true)
            .softbreak("<br />\n")
            .attributeProviderFactory(
                _ -> (node, _, attributes) -> keepNumber(node, text, attributes))
            .build()
            .render(document);
    // A table drops the cells that its head has no column for.
    Set<String> shown = words(html.replaceAll("<[^>]*+>", " "));
    return shown.containsAll(words(NO_WORDS.matcher(text).replaceAll(" ")))
        ? Optional.of(html)
        : Optional.empty();
  }

  /** A browser would count on, and so turn the lines "1. Mai" and "15. Juni" into other dates. */
  private static void keepNumber(Node node, String text, Map<String, String> attributes) {
    if (node instanceof ListItem && node.getParent() instanceof OrderedList) {
      Matcher number = NUMBER.matcher(text);
      if (number.find(node.getSourceSpans().getFirst().getInputIndex())) {
        attributes.put("value", number.group());
      }
    }
  }

  private static Set<String> words(String text) {
    return WORD.matcher(text).results().map(MatchResult::group).collect(Collectors.toSet());
  }

  private static void writeOut(Node node) {
    switch (node) {
      case Heading heading -> heading.setLevel(Math.min(6, heading.getLevel() + HEADINGS_ABOVE));
      // A character reference can spell what the file's own text could not show.
      case Text text -> text.setLiteral(Printable.of(text.getLiteral()));
      case Link link -> unwrap(link, link.getDestination(), link.getTitle());
      case Image image -> unwrap(image, image.getDestination(), image.getTitle());
      case LinkReferenceDefinition definition ->
          paragraphBefore(
              definition,
              "[%s]: %s"
                  .formatted(
                      definition.getLabel(),
                      address(definition.getDestination(), definition.getTitle())));
      case FencedCodeBlock code when code.getInfo() != null && !code.getInfo().isBlank() -> {
        paragraphBefore(code, Printable.line(code.getInfo()));
        code.setInfo("");
      }
      default -> {}
    }
  }

  private static void unwrap(Node link, String destination, @Nullable String title) {
    String address = address(destination, title);
    if (!(link.getFirstChild() instanceof Text only
        && only.getNext() == null
        && only.getLiteral().equals(address))) {
      link.insertAfter(new Text(" (" + address + ")"));
    }
    while (link.getFirstChild() != null) {
      link.insertBefore(link.getFirstChild());
    }
    link.unlink();
  }

  private static String address(String destination, @Nullable String title) {
    return Printable.line(
        title == null || title.isEmpty() ? destination : destination + " " + title);
  }

  private static void paragraphBefore(Node node, String text) {
    Paragraph paragraph = new Paragraph();
    paragraph.appendChild(new Text(text));
    node.insertBefore(paragraph);
  }
}
