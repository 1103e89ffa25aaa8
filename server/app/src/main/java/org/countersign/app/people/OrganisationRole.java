package org.countersign.app.people;

import org.countersign.core.Named;

/** What a person is beyond their teams. */
public enum OrganisationRole implements Named {
  /** Runs the installation. Only people of the first organisation can. */
  OPERATOR,
  /** Lets people in, makes teams and sets the budget. It opens no team's content. */
  ADMIN,
  /** Reads every team, and changes nothing. */
  AUDITOR
}
