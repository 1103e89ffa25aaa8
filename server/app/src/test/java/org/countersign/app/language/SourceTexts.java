package org.countersign.app.language;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreeScanner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.countersign.core.language.Template;

/** Finds in the source each sentence that the console, a refusal or a mail can show. */
final class SourceTexts extends TreeScanner<Void, Void> {
  private static final List<String> MODULES =
      List.of(
          "server/core",
          "server/gateway",
          "server/local-runner",
          "server/sidecar",
          "k8s-runner",
          "server/app",
          "web-ui");

  /** What only bots, shells, logs or the offline commands get to read. */
  private static final Pattern UNSEEN_FILES =
      Pattern.compile(
          ".*/(core/(doctor|language|export)/.*|core/scan/(?!Rule\\.).*|core/serving/(RunnerFile|SettingLines)|core/evidence/(Story|Particulars|EvidenceFile|EvidenceVerifier|Statement|Merge)|core/pack/(Prompt|Skills)"
              + "|app/redteam/(\\w*Probes?|Seen|Scenes|Range|RealData|ModelLine)"
              + "|core/harness/(\\w+Adapter|ResultSchemas|\\w*Log|BotEnvironment)|core/sandbox/SandboxNetwork|runner/(InitScript|Launch|Shell|SeccompFilter|RunnerDoctor|container/ContainerDoctor)"
              + "|gateway/(\\w*Calls|Denials|PendingCall)|core/monitoring/Monitoring(File|Settings)|app/monitoring/(Metric|MetricsPort|Scrape|Happenings)|api/(OpenApi|Schemas)|package-info)\\.java");

  private static final Pattern UNSEEN_CALLS =
      Pattern.compile(
          "log|severe|warning|info|fine|compile|matches|split|executeJs|callJsFunction|addClassNames?|setClassName|createQuery|ofPattern|requireNonNull|startsWith|endsWith"
              + "|equals|equalsIgnoreCase|contains|setHeader|addHeader|getHeader|header|(?!Refusal|Unverifiable)\\w*(Exception|Error)|JobAbandoned");

  /** Their first argument is a style or a pattern. */
  private static final Set<String> STYLED =
      Set.of("div", "span", "Live", "replaceAll", "replaceFirst", "replace");

  private static final Set<String> ASKING = Set.of("t", "say", "around");

  private static final Pattern SQL =
      Pattern.compile(
          "(?s)\\s*(select|insert into|update \\S+ set|delete from|with \\w+ as|from \\w+Row|listen|set local|lock table|and \\w+ ?[=<>])\\b.*|.*(= \\?| where | order by ).*\\?.*");
  private static final Pattern PHRASE =
      Pattern.compile(
          "(?s).*(?<![\\w/.=<-])(\\p{L}{2,}('s)?[,:]? (\\p{L}|[\uE000'`\"(\\d])|[\uE000)] \\p{Ll}{2}).*|\\p{Lu}\\p{Ll}+[.?]");

  /** A gap before or after a sentence holds other sentences, which are retold by themselves. */
  private static final Pattern WHOLE_SENTENCES =
      Pattern.compile("^\uE000 ?(?=[A-Z][a-z]+ [a-z]|`)|(?<=[a-z\uE000]\\.)\uE000(?= |$)");

  private static final Pattern LABEL = Pattern.compile("\\p{Lu}[\\p{Ll}-]+[.:…]?");

  /** Each key, with the first file that has it. */
  private final SortedMap<String, String> found = new TreeMap<>();

  private String file;

  static SortedMap<String, String> in(Path checkout) throws IOException {
    List<Path> files = new ArrayList<>();
    for (String module : MODULES) {
      try (Stream<Path> paths = Files.walk(checkout.resolve(module).resolve("src/main/java"))) {
        paths
            .filter(path ->
                path.toString().endsWith(".java")
                    && !UNSEEN_FILES.matcher(path.toString()).matches())
            .sorted()
            .forEach(files::add);
      }
    }
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    SourceTexts texts = new SourceTexts();
    try (StandardJavaFileManager manager = compiler.getStandardFileManager(null, null, UTF_8)) {
      JavacTask task =
          (JavacTask)
              compiler.getTask(
                  null, manager, null, null, null, manager.getJavaFileObjectsFromPaths(files));
      for (CompilationUnitTree unit : task.parse()) {
        texts.file = unit.getSourceFile().getName().replaceAll(".*/countersign/|\\.java$", "");
        texts.scan(unit, null);
      }
    }
    return texts.found;
  }

  @Override
  public Void visitAnnotation(AnnotationTree tree, Void none) {
    return null;
  }

  /** {@code Texts.label} shows a constant's word. */
  @Override
  public Void visitClass(ClassTree tree, Void none) {
    if (tree.getKind() == Tree.Kind.ENUM
        && tree.getImplementsClause().toString().contains("Named")) {
      for (Tree member : tree.getMembers()) {
        if (member instanceof VariableTree constant
            && constant.getInitializer() instanceof NewClassTree made
            && made.getIdentifier().toString().contentEquals(tree.getSimpleName())) {
          String name = constant.getName().toString();
          found.putIfAbsent(
              name.charAt(0) + name.substring(1).toLowerCase(Locale.ROOT).replace('_', ' '),
              file + "." + tree.getSimpleName());
        }
      }
    }
    return super.visitClass(tree, null);
  }

  @Override
  public Void visitMethodInvocation(MethodInvocationTree tree, Void none) {
    scan(tree.getMethodSelect(), null);
    arguments(
        tree.getMethodSelect() instanceof MemberSelectTree member
            ? member.getIdentifier().toString()
            : tree.getMethodSelect().toString(),
        tree.getArguments());
    return null;
  }

  @Override
  public Void visitNewClass(NewClassTree tree, Void none) {
    arguments(tree.getIdentifier().toString().replaceAll("<.*", ""), tree.getArguments());
    return scan(tree.getClassBody(), null);
  }

  private void arguments(String callee, List<? extends ExpressionTree> arguments) {
    if (UNSEEN_CALLS.matcher(callee).matches()) {
      return;
    }
    for (int i = STYLED.contains(callee) ? 1 : 0; i < arguments.size(); i++) {
      boolean asked = callee.equals("count") || (i == 0 && ASKING.contains(callee));
      if (asked
          && arguments.get(i) instanceof LiteralTree literal
          && literal.getValue() instanceof String text) {
        add(text, true);
      } else {
        scan(arguments.get(i), null);
      }
    }
  }

  @Override
  public Void visitBinary(BinaryTree tree, Void none) {
    if (tree.getKind() != Tree.Kind.PLUS) {
      return super.visitBinary(tree, null);
    }
    add(joined(tree), false);
    return null;
  }

  private String joined(ExpressionTree tree) {
    if (tree instanceof BinaryTree sum && sum.getKind() == Tree.Kind.PLUS) {
      return joined(sum.getLeftOperand()) + joined(sum.getRightOperand());
    }
    if (tree instanceof LiteralTree literal && literal.getValue() instanceof String text) {
      return text;
    }
    if (tree instanceof MethodInvocationTree call
        && call.getMethodSelect() instanceof MemberSelectTree member
        && member.getIdentifier().contentEquals("formatted")
        && member.getExpression() instanceof LiteralTree) {
      scan(call.getArguments(), null);
      return joined(member.getExpression());
    }
    scan(tree, null);
    return Template.GAP;
  }

  @Override
  public Void visitLiteral(LiteralTree tree, Void none) {
    if (tree.getValue() instanceof String text) {
      add(text, false);
    }
    return null;
  }

  private void add(String text, boolean asked) {
    if (!asked && SQL.matcher(text).matches()) {
      return;
    }
    String gapped = Template.withGaps(text);
    for (String sentence :
        Template.sentences(asked ? gapped : WHOLE_SENTENCES.matcher(gapped).replaceAll(""))) {
      String bare = sentence.strip();
      if (asked
          ? bare.matches("(?s).*\\p{L}.*")
          : PHRASE.matcher(bare).matches()
              || (file.startsWith("console/") && LABEL.matcher(bare).matches())) {
        found.putIfAbsent(Template.ofGaps(bare).key(), file);
      }
    }
  }
}
