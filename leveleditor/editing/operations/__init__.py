"""Operations work out an edit, or changed objects; they never apply it."""
