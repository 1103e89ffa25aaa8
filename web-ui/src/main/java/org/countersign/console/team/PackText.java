package org.countersign.console.team;

import com.vaadin.flow.component.Component;
import com.vaadin.flow.component.Text;
import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.component.html.Paragraph;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.countersign.console.page.Boxes;
import org.countersign.console.page.Texts;

/** Lays out the little Markdown that the pack uses, as text nodes. Its heading is left out. */
final class PackText {
  private static final Pattern BLOCKS = Pattern.compile("\\n\\n|\\n(?=\\d\\. | +- )");
  private static final Pattern INLINE = Pattern.compile("\\*\\*(.+?)\\*\\*|`(.+?)`");

  private PackText() {}

  static Component of(String markdown) {
    Div text = Boxes.div("pack-text");
    BLOCKS
        .splitAsStream(markdown)
        .filter(block -> !block.startsWith("#"))
        .forEach(block -> text.add(paragraph(block)));
    return Texts.recorded(text);
  }

  private static Paragraph paragraph(String block) {
    String line = block.strip().replaceAll("\\s+", " ");
    Paragraph paragraph = new Paragraph();
    if (line.startsWith("- ")) {
      paragraph.addClassName("item-of");
      line = line.substring(2);
    } else if (block.startsWith(" ")) {
      paragraph.addClassName("indented");
    } else if (line.matches("\\d\\. .*")) {
      paragraph.addClassName("numbered");
    }
    int end = 0;
    for (Matcher mark = INLINE.matcher(line); mark.find(); end = mark.end()) {
      paragraph.add(
          new Text(line.substring(end, mark.start())),
          mark.group(1) == null ? Texts.code(mark.group(2)) : Texts.span("strong", mark.group(1)));
    }
    paragraph.add(new Text(line.substring(end)));
    return paragraph;
  }
}
