package org.countersign.images;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import org.countersign.core.Refusal;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The commands that need a checkout, which {@code scripts/images} starts. */
@Command(name = "countersign")
public final class Main {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private Main() {}

  public static void main(String[] arguments) {
    Checkout checkout =
        new Checkout(
            Path.of(System.getProperty("countersign.checkout", "")).toAbsolutePath(),
            Main.class.getPackage().getImplementationVersion());
    String caches = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
    Path cache =
        caches.isEmpty()
            ? Path.of(
                System.getenv().getOrDefault("HOME", System.getProperty("user.home")), ".cache")
            : Path.of(caches);
    System.exit(
        run(
            List.of(arguments),
            checkout,
            cache.resolve("countersign/images"),
            new PrintWriter(System.out, true, UTF_8),
            new PrintWriter(System.err, true, UTF_8)));
  }

  static int run(
      List<String> arguments, Checkout checkout, Path cache, PrintWriter out, PrintWriter err) {
    Builder builder = new Builder(checkout, cache, err::println);
    return new CommandLine(new Main())
        .addSubcommand(new ImagesCommand(builder, out))
        .addSubcommand(new BundleCommand(builder, out))
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setUsageHelpWidth(100)
        .setOut(out)
        .setParameterExceptionHandler((e, _) -> fail(wrongCall(e), err))
        .setExecutionExceptionHandler((e, _, _) -> fail(asRefusal(e), err))
        .execute(arguments.toArray(String[]::new));
  }

  private static Refusal wrongCall(ParameterException e) {
    return Refusal.badInput(
        "usage",
        e.getMessage() + ".",
        "Run `%s --help`.".formatted(e.getCommandLine().getCommandSpec().qualifiedName()));
  }

  private static Refusal asRefusal(Exception e) {
    return e instanceof Refusal refusal
        ? refusal
        : Refusal.unavailable(
            "io-error",
            "The build failed (%s).".formatted(e),
            "Check the permissions and the free space, and try again.");
  }

  private static int fail(Refusal refusal, PrintWriter err) {
    err.println("countersign: " + refusal.getMessage());
    return refusal.kind().exitStatus();
  }
}
