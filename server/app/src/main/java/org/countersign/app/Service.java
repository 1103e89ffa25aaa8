package org.countersign.app;

import jakarta.enterprise.inject.Stereotype;
import jakarta.inject.Singleton;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * A bean with one instance and no proxy, so that it can be final and take its parts by constructor.
 */
@Stereotype
@Singleton
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@SuppressWarnings(
    "InjectScopeAnnotationOnInterfaceOrAbstractClass") // A stereotype lends its scope.
public @interface Service {}
