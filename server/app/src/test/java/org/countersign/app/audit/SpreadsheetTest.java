package org.countersign.app.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.countersign.app.audit.Spreadsheet.Separator;
import org.junit.jupiter.api.Test;

class SpreadsheetTest {
  @Test
  void reasonsStayTextAndTheAmountANumber() throws IOException {
    assertThat(cells(Separator.COMMA, ',', "-see ticket", "=2+3", new BigDecimal("-4.20")))
        .containsExactly("'-see ticket", "'=2+3", "-4.20");
    assertThat(cells(Separator.SEMICOLON, ';', new BigDecimal("-4.20"), new BigDecimal("1E-7")))
        .containsExactly("-4,20", "0,0000001");
  }

  @Test
  void aTextThatASpreadsheetWouldConvertIsMarked() throws IOException {
    for (String text :
        List.of(
            "+49 30 1234",
            "@SUM(A1)",
            " =1",
            "\uFF1D1",
            "007",
            "12e3",
            "3-4",
            "1/2",
            "5%",
            "1.10",
            "-4.20")) {
      assertThat(cells(Separator.COMMA, ',', text)).containsExactly("'" + text);
    }
    assertThat(cells(Separator.COMMA, ',', "T-1", "a = b", "Größe", ""))
        .containsExactly("T-1", "a = b", "Größe", "");
  }

  /** A reader that expects the other separator cuts inside the quotes. */
  @Test
  void noCellStartsAFormulaWhicheverSeparatorIsExpected() throws IOException {
    Random random = new Random(5);
    String letters = "=+-@,;\t\r\n\"' a1";
    for (int round = 0; round < 5000; round++) {
      String text =
          random
              .ints(random.nextInt(8), 0, letters.length())
              .mapToObj(at -> letters.substring(at, at + 1))
              .collect(Collectors.joining());
      for (Separator separator : Separator.values()) {
        assertThat(written(separator, "x", text))
            .as(text)
            .doesNotContainPattern("[,;\t\n]\"*[-+=@]");
      }
    }
  }

  private static List<String> cells(Separator separator, char delimiter, Object... values)
      throws IOException {
    try (CSVParser parser =
        CSVParser.parse(
            written(separator, values).substring(1),
            CSVFormat.RFC4180.builder().setDelimiter(delimiter).get())) {
      return parser.getRecords().getFirst().toList();
    }
  }

  private static String written(Separator separator, Object... values) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Spreadsheet sheet = new Spreadsheet(out, separator);
    sheet.row(Stream.of(values));
    sheet.flush();
    return out.toString(UTF_8);
  }
}
