package org.countersign.core.dependency;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.MissingResourceException;
import java.util.stream.Stream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** An element, without its attributes. A document type is refused, so there are no entities. */
record Xml(String name, String text, List<Xml> children) {
  private static final Xml ABSENT = new Xml("", "", List.of());

  static Xml parse(String text) {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    try {
      XMLStreamReader reader =
          factory.createXMLStreamReader(new StringReader(Documents.bounded(text.strip())));
      for (int event = reader.next();
          event != XMLStreamConstants.START_ELEMENT;
          event = reader.next()) {
        if (event == XMLStreamConstants.DTD) {
          throw new Malformed();
        }
      }
      return element(reader, 0);
    } catch (XMLStreamException | MissingResourceException _) {
      // The JDK's parser lacks the message for a bad character in a document type.
      throw new Malformed();
    }
  }

  private static Xml element(XMLStreamReader reader, int depth) throws XMLStreamException {
    if (depth >= Documents.DEEPEST) {
      throw new Malformed();
    }
    String name = reader.getLocalName();
    StringBuilder text = new StringBuilder();
    List<Xml> children = new ArrayList<>();
    for (int event = reader.next();
        event != XMLStreamConstants.END_ELEMENT;
        event = reader.next()) {
      if (event == XMLStreamConstants.START_ELEMENT) {
        children.add(element(reader, depth + 1));
      } else if (event == XMLStreamConstants.CHARACTERS || event == XMLStreamConstants.CDATA) {
        text.append(reader.getText());
      }
    }
    return new Xml(name, text.toString().strip(), children);
  }

  /** The last of this name, or an empty one. */
  Xml child(String childName) {
    return children.reversed().stream()
        .filter(child -> child.name.equals(childName))
        .findFirst()
        .orElse(ABSENT);
  }

  /** With these children alone, for an element that is asked often. */
  Xml only(String... childNames) {
    return new Xml(name, text, Stream.of(childNames).map(this::child).toList());
  }

  boolean has(String childName) {
    return !child(childName).name.isEmpty();
  }

  String text(String childName) {
    return child(childName).text;
  }
}
