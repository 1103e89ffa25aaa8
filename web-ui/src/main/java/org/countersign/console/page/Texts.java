package org.countersign.console.page;

import static org.countersign.console.page.Words.t;
import static org.countersign.console.page.Words.told;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.html.Code;
import com.vaadin.flow.component.html.ListItem;
import com.vaadin.flow.component.html.Paragraph;
import com.vaadin.flow.component.html.Pre;
import com.vaadin.flow.component.html.Span;
import com.vaadin.flow.component.html.UnorderedList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.countersign.core.Named;
import org.countersign.core.text.Printable;

/**
 * The one way by which words of users and bots reach a page: as text nodes, with whatever could
 * hide or reorder them made visible.
 */
public final class Texts {
  private Texts() {}

  public static String line(String text) {
    return Printable.line(text);
  }

  public static String lines(String text) {
    return Printable.of(text);
  }

  public static Span span(String style, String text) {
    Span span = new Span(line(text));
    span.setClassName(style);
    return span;
  }

  /** Prose that keeps its line breaks. */
  public static Paragraph prose(String text) {
    Paragraph paragraph = new Paragraph(lines(text.strip()));
    paragraph.addClassName("prose");
    return paragraph;
  }

  /** A quiet explanation, in the product's own words. */
  public static Paragraph hint(String text) {
    Paragraph paragraph = prose(told(text));
    paragraph.addClassName("hint");
    return paragraph;
  }

  /**
   * A refusal's words without its sentences on the command line, for a page that has the button.
   */
  public static String withoutCommands(String message) {
    return Stream.of(message.split("(?<=\\.) ", -1))
        .filter(sentence -> !sentence.contains("`countersign "))
        .collect(Collectors.joining(" "));
  }

  /** A proper name, which is the same in every language. */
  public static Span name(String name) {
    Span span = span("strong", name);
    span.getElement().setAttribute("translate", "no");
    return span;
  }

  /** Marks a ledger entry's own words, which are English in every language. */
  public static <T extends Component> T recorded(T part) {
    part.getElement().setAttribute("translate", "no").setAttribute("lang", "en");
    return part;
  }

  public static Code code(String text) {
    return new Code(line(text));
  }

  public static Pre block(String text) {
    Pre block = new Pre(lines(text));
    block.addClassName("block");
    return block;
  }

  public static UnorderedList bullets(List<String> items) {
    UnorderedList list = new UnorderedList();
    list.addClassName("bullets");
    items.forEach(item -> list.add(new ListItem(lines(item))));
    return list;
  }

  /** A constant's word, as the start of a sentence. */
  public static String label(Named constant) {
    return t(sentence(constant.word().replace('-', ' ')));
  }

  /** The text, starting with a capital. */
  public static String sentence(String text) {
    return text.isEmpty() ? text : Character.toUpperCase(text.charAt(0)) + text.substring(1);
  }
}
