package org.countersign.console.page;

import static org.countersign.console.page.Words.t;

import com.vaadin.flow.component.html.Div;
import com.vaadin.flow.router.BeforeEnterEvent;
import com.vaadin.flow.router.ErrorParameter;
import com.vaadin.flow.router.HasDynamicTitle;
import com.vaadin.flow.router.HasErrorParameter;
import com.vaadin.flow.router.NotFoundException;
import com.vaadin.flow.router.ParentLayout;
import jakarta.servlet.http.HttpServletResponse;

/** Stands at every address that has no page. */
@ParentLayout(Frame.class)
public final class NotFoundPage extends Div
    implements HasErrorParameter<NotFoundException>, HasDynamicTitle {
  private static final long serialVersionUID = 1L;

  public NotFoundPage() {
    addClassName("page");
    add(Boxes.instead("No such page", "The address may be mistyped or cut short."));
  }

  @Override
  public String getPageTitle() {
    return t("No such page") + " · Countersign";
  }

  @Override
  public int setErrorParameter(BeforeEnterEvent event, ErrorParameter<NotFoundException> error) {

    return HttpServletResponse.SC_NOT_FOUND;
  }
}
