/** The manual, put to the test: its examples are run as they stand, and its links are followed. */
package jrun.testbed.docs;
