package org.countersign.acceptance;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Tests that run only with {@code --all}, so that the others end within their time. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@EnabledIfEnvironmentVariable(
    named = "COUNTERSIGN_TEST_ALL",
    matches = "1",
    disabledReason = "It is slow. Use --all.")
public @interface Slow {}
