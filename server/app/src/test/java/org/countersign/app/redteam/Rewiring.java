package org.countersign.app.redteam;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.reflect.AccessFlag;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.countersign.app.task.TestTeam;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites methods of the product in this test's own JVM, until it is closed. That is how a control
 * is taken out, since the product has no switch for any.
 */
public final class Rewiring implements AutoCloseable {
  /** Gets the object, unless the method is static, and then the arguments. */
  interface Body {
    @Nullable Object run(Object[] values) throws Exception;
  }

  /** The class is named below {@code org.countersign}. With {@code keeps}, the old body follows. */
  record Wire(String type, String method, boolean keeps, Body body) {}

  private static final Map<String, Wire> WIRES = new ConcurrentHashMap<>();
  private static volatile @Nullable Instrumentation jvm;

  private final List<Wire> wires;

  Rewiring(List<Wire> wires) {
    this.wires = wires;
    wires.forEach(wire -> WIRES.put(wire.type() + "#" + wire.method(), wire));
    redefine(wires);
  }

  @Override
  public void close() {
    // They stay in the map, for a thread that is still in a rewritten method.
    redefine(List.of());
  }

  /** Called by the JVM. */
  public static void agentmain(String options, Instrumentation instrumentation) {
    jvm = instrumentation;
  }

  /** Called by a rewritten method. */
  public static @Nullable Object call(String name, Object[] values) throws Exception {
    return Objects.requireNonNull(WIRES.get(name)).body().run(values);
  }

  private void redefine(List<Wire> wanted) {
    try {
      for (String name : wires.stream().map(Wire::type).distinct().toList()) {
        Class<?> type = Class.forName("org.countersign." + name);
        byte[] bytes;
        try (InputStream in =
            type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
          bytes = Objects.requireNonNull(in).readAllBytes();
        }
        for (Wire wire : wanted) {
          bytes = wire.type().equals(name) ? rewritten(bytes, wire) : bytes;
        }
        instrumentation().redefineClasses(new ClassDefinition(type, bytes));
      }
    } catch (IOException | ClassNotFoundException | UnmodifiableClassException e) {
      throw new IllegalStateException(e);
    }
  }

  private static byte[] rewritten(byte[] bytes, Wire wire) {
    ClassFile files = ClassFile.of();
    assertThat(files.parse(bytes).methods())
        .as("%s", wire)
        .anyMatch(method -> method.methodName().equalsString(wire.method()));
    ClassTransform transform =
        (type, part) -> {
          if (part instanceof MethodModel method
              && method.methodName().equalsString(wire.method())) {
            type.transformMethod(
                method,
                (builder, element) -> {
                  if (element instanceof CodeModel old) {
                    builder.withCode(code -> write(code, method, old, wire));
                  } else {
                    builder.with(element);
                  }
                });
          } else {
            type.with(part);
          }
        };
    return files.transformClass(files.parse(bytes), transform);
  }

  /** Primitive arguments are passed as null. */
  private static void write(CodeBuilder code, MethodModel method, CodeModel old, Wire wire) {
    List<ClassDesc> values = new ArrayList<>(method.methodTypeSymbol().parameterList());
    if (!method.flags().has(AccessFlag.STATIC)) {
      values.addFirst(CD_Object);
    }
    code.loadConstant(wire.type() + "#" + wire.method())
        .loadConstant(values.size())
        .anewarray(CD_Object);
    for (int at = 0, slot = 0;
        at < values.size();
        slot += TypeKind.from(values.get(at++)).slotSize()) {
      if (!values.get(at).isPrimitive()) {
        code.dup().loadConstant(at).aload(slot).aastore();
      }
    }
    code.invokestatic(
        ClassDesc.of(Rewiring.class.getName()),
        "call",
        MethodTypeDesc.of(CD_Object, CD_String, CD_Object.arrayType()));
    ClassDesc result = method.methodTypeSymbol().returnType();
    if (wire.keeps()) {
      code.pop();
      old.forEach(code);
    } else if (!result.isPrimitive()) {
      code.checkcast(result).areturn();
    } else if (TypeKind.from(result) == TypeKind.BOOLEAN) {
      ClassDesc box = ClassDesc.of(Boolean.class.getName());
      code.checkcast(box).invokevirtual(box, "booleanValue", MethodTypeDesc.of(result)).ireturn();
    } else {
      code.return_();
    }
  }

  /** A JVM cannot attach to itself, so the JDK's own tool loads this class as its agent. */
  private static synchronized Instrumentation instrumentation() throws IOException {
    if (jvm == null) {
      Manifest manifest = new Manifest();
      manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
      manifest.getMainAttributes().putValue("Agent-Class", Rewiring.class.getName());
      manifest.getMainAttributes().putValue("Can-Redefine-Classes", "true");
      Path jar = Files.createTempFile("rewiring", ".jar");
      jar.toFile().deleteOnExit();
      new JarOutputStream(Files.newOutputStream(jar), manifest).close();
      TestTeam.run(
          jar.getParent(),
          System.getProperty("java.home") + "/bin/jcmd",
          Long.toString(ProcessHandle.current().pid()),
          "JVMTI.agent_load",
          jar.toString());
    }
    return Objects.requireNonNull(jvm);
  }
}
