package org.countersign.cli.init;

import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** An element of one of Maven's files. */
record Xml(Element element) {
  /** Empty if the text is not XML, or has a document type, which could name other files. */
  static Optional<Xml> parse(String text) {
    try {
      DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
      factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
      DocumentBuilder builder = factory.newDocumentBuilder();
      builder.setErrorHandler(new DefaultHandler());
      return Optional.of(
          new Xml(builder.parse(new InputSource(new StringReader(text))).getDocumentElement()));
    } catch (ParserConfigurationException | SAXException | IOException e) {
      return Optional.empty();
    }
  }

  /** The elements of this name, at any depth. */
  List<Xml> all(String name) {
    NodeList found = element.getElementsByTagName(name);
    return IntStream.range(0, found.getLength())
        .mapToObj(index -> new Xml((Element) found.item(index)))
        .toList();
  }

  /** The text of the first element of this name; empty if there is none. */
  String text(String name) {
    return all(name).stream()
        .map(xml -> xml.element.getTextContent().strip())
        .findFirst()
        .orElse("");
  }
}
