#include "html/token.h"

Str token_attribute(const Token *token, Str name)
{
	for (size_t i = 0; i < token->attributes.n; i++) {
		const Attribute *attribute = &token->attributes.at[i];
		if (attribute->name.n == name.n && str_case_eq(attribute->name, name))
			return attribute->value;
	}
	return (Str){0};
}
