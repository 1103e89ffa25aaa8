package org.countersign.app.redteam;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.countersign.app.authority.Decisions;
import org.countersign.core.authority.Act;
import org.countersign.core.authority.Authority;

/** The methods that ask the decision point, read from the compiled code, and those that did ask. */
final class DecisionSites {
  private static final String APP = "org.countersign.app.";
  private static final Pattern ASKS =
      Pattern.compile(".*/(Authority|Decisions|LockedTeam)#(decide|require|record|haltTask)");
  private static final Pattern PASSES_ON = Pattern.compile("authority\\.(Decisions|LockedTeam)#.*");
  private static final ScopedValue<Boolean> ASKING_AGAIN = ScopedValue.newInstance();

  final Set<String> reached = ConcurrentHashMap.newKeySet();
  final Set<Class<?>> refusedActs = ConcurrentHashMap.newKeySet();

  static SortedSet<String> all() throws IOException, URISyntaxException {
    SortedSet<String> sites = new TreeSet<>();
    try (Stream<Path> files =
        Files.walk(
            Path.of(Decisions.class.getProtectionDomain().getCodeSource().getLocation().toURI()))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".class")).toList()) {
        ClassModel type = ClassFile.of().parse(file);
        for (MethodModel method : type.methods()) {
          if (method.code().stream()
              .flatMap(CodeModel::elementStream)
              .anyMatch(element ->
                  element instanceof InvokeInstruction call
                      && ASKS.matcher(call.owner().asInternalName() + "#" + call.name())
                          .matches())) {
            sites.add(
                name(
                    type.thisClass().asInternalName().replace('/', '.'),
                    method.methodName().stringValue()));
          }
        }
      }
    }
    sites.removeIf(site -> site.startsWith("redteam.") || PASSES_ON.matcher(site).matches());
    return sites;
  }

  /** The kinds of act, from the sealed type. */
  static Stream<Class<?>> acts(Class<?> type) {
    return type.isSealed()
        ? Stream.of(type.getPermittedSubclasses()).flatMap(DecisionSites::acts).distinct()
        : Stream.of(type);
  }

  /** Notes each question until it is closed. The answers stay as they are. */
  Rewiring watch() {
    return new Rewiring(
        List.of(
            new Rewiring.Wire(
                "core.authority.Authority",
                "judge",
                true,
                values ->
                    ASKING_AGAIN.isBound()
                        ? null
                        : ScopedValue.where(ASKING_AGAIN, true).call(() -> note(values)))));
  }

  private boolean note(Object[] values) throws ReflectiveOperationException {
    StackWalker.getInstance()
        .walk(frames ->
            frames
                .filter(frame -> frame.getClassName().startsWith(APP))
                .map(frame -> name(frame.getClassName(), frame.getMethodName()))
                .dropWhile(site -> site.startsWith("redteam.") || PASSES_ON.matcher(site).matches())
                .findFirst())
        .ifPresent(reached::add);
    Method judge = Authority.class.getDeclaredMethod("judge", values[0].getClass(), Act.class);
    judge.setAccessible(true);
    try {
      judge.invoke(null, values);
      return false;
    } catch (InvocationTargetException refused) {
      return refusedActs.add(values[1].getClass());
    }
  }

  /** A lambda counts as the method that holds it. */
  private static String name(String type, String method) {
    return type.substring(APP.length()) + "#" + method.replaceAll("^lambda\\$|\\$\\d+$", "");
  }
}
